#include "techniques/heuristics/heuristics.hpp"

#include <gtest/gtest.h>

#include <random>

#include "families/families.hpp"
#include "solve/solve.hpp"
#include "support/oracle.hpp"
#include "techniques/heuristics/fit.hpp"
#include "techniques/heuristics/learner.hpp"

namespace dejamip::heuristics {
namespace {

using Random = std::mt19937;

double uniform(Random& random) { return std::uniform_real_distribution()(random); }

Solved run(const Model& model, const std::string& engine, const std::optional<Schedule>& schedule,
           SolveOptions options = {}) {
  options.engine = engine;
  Policy policy;
  if (schedule) policy = Policy::decode(Policy{{schedule->to_part()}}.encode(), "a schedule");
  Solved solved = solve(model, options, policy, {&heuristics_technique, 1});
  EXPECT_EQ(solved.result.warnings, std::vector<std::string>{}) << "another engine would hide a failure";
  return solved;
}

/// A model whose tree is large enough for the engine's heuristics to get turns.
Model branching_model(const std::string& engine, unsigned seed = 1) {
  return generate("knapsack", engine == "native" ? std::vector{8, 50} : std::vector{4, 25}, seed);
}

Note record(const Model& model, const std::string& engine, const Schedule& schedule) {
  return Note::from_part(run(model, engine, schedule, {.recording = true}).notes.at(0));
}

double runs(const Note& note, const std::string& heuristic, bool at_root) {
  double total = 0;
  for (const Record& record : note.records)
    total += record.heuristic == heuristic && record.at_root == at_root ? record.runs : 0;
  return total;
}

/// The same rule for every heuristic that the note has heard of.
Schedule for_all(const Note& note, const Rule& rule) {
  Schedule schedule;
  for (const Record& record : note.records) schedule.rules[record.heuristic] = rule;
  return schedule;
}

Schedule random_schedule(const Note& note, unsigned seed) {
  Random random(seed);
  Schedule schedule = for_all(note, {});
  for (auto& [name, rule] : schedule.rules) {
    rule.root = random() % 3 * 2;
    rule.tree = random() % 3 * (1 + random() % 8);
    for (double& weight : rule.weights) weight = 6 * uniform(random) - 3;
  }
  return schedule;
}

TEST(Features, HaveTheirGoldenValues) {
  const Features features = features_of({.depth = 30,
                                         .starts_plunge = true,
                                         .objective = 80,
                                         .root_bound = 60,
                                         .bound = 64,
                                         .incumbent = 100,
                                         .integers = 100,
                                         .unfixed = 40,
                                         .fractional = 4,
                                         .fractionality = 0.6,
                                         .work = 1000,
                                         .work_at_incumbent = 800});
  const Features golden{0.75, 1, 1, 0.6, 0.9, 0.5, 0.5, 4.0 / 9, 0.4, 0.2, 0.3, 0.2};
  ASSERT_EQ(version, 1);
  for (std::size_t k = 0; k < golden.size(); ++k)
    EXPECT_NEAR(features[k], golden[k], 1e-12) << feature_names[k];
  EXPECT_EQ(features_of({.root_bound = -infinity, .bound = -infinity}), (Features{0, 0, 0, 1, 1, 1}));
}

class EitherEngine : public ::testing::TestWithParam<std::string> {
 protected:
  const std::string engine = GetParam();
  const Model model = branching_model(engine);
  const Note explored = record(model, engine, {.extra_runs = true});
};
INSTANTIATE_TEST_SUITE_P(Heuristics, EitherEngine, ::testing::Values("native", "scip"),
                         [](const auto& info) { return info.param; });

TEST_P(EitherEngine, RandomSchedulesNeverChangeTheOptimum) {
  for (unsigned seed = 0; seed < 15; ++seed) {
    SCOPED_TRACE(seed);
    const Model small = testing::random_model(seed);
    const std::optional<double> optimum = testing::optimum_by_enumeration(small);
    const Result result = run(small, engine, random_schedule(explored, seed), {.gap = 0}).result;
    ASSERT_EQ(result.status, optimum ? Status::optimal : Status::infeasible);
    EXPECT_NEAR(result.objective.value_or(0), optimum.value_or(0), 1e-6);
  }
  // Models that can be enumerated are done before a node is asked about, so a plain solve judges this one.
  const double optimum = *run(model, "native", {}, {.gap = 0}).result.objective;
  std::int64_t nodes_asked = 0;
  for (unsigned seed = 0; seed < 3; ++seed) {
    const Schedule schedule = random_schedule(explored, seed);
    const Result result = run(model, engine, schedule, {.gap = 0}).result;
    EXPECT_NEAR(result.objective.value(), optimum, 1e-6) << seed;
    nodes_asked += result.parts.at(0).calls - schedule.to_part().fields.size();
  }
  EXPECT_GT(nodes_asked, 0);
}

TEST_P(EitherEngine, HeuristicsRunOnlyWhereTheScheduleLetsThem) {
  const auto places = [&](const Rule& rule) {
    const Schedule schedule = for_all(explored, rule);
    std::set<bool> at_root;
    for (const Record& record : record(model, engine, schedule).records)
      if (schedule.rules.contains(record.heuristic)) at_root.insert(record.at_root);
    return at_root;
  };
  EXPECT_EQ(places({0, 0}), std::set<bool>{});
  EXPECT_EQ(places({1, 0}), std::set{true});
  EXPECT_EQ(places({0, 4}), std::set{false});
}

TEST_P(EitherEngine, HeuristicsRunOnlyAtTheNodesThatSuitThem) {
  const std::string dive = engine == "native" ? "native/pseudocost-dive" : "scip/pscostdiving";
  Schedule schedule = for_all(explored, {1, 0});  // SCIP makes one dive from a node at most.
  Rule& deep = schedule.rules[dive] = {.tree = 16, .weights = {100}};
  deep.weights.back() = -25;  // From a depth of 4.
  const Note note = record(model, engine, schedule);
  EXPECT_GT(runs(note, dive, false), 0);
  for (const Record& record : note.records)
    EXPECT_TRUE(record.heuristic != dive || record.at_root || record.features[0] > 0.25);
}

TEST_P(EitherEngine, RecordingRunsTheHeuristicsMoreOftenAndNotesTrueValues) {
  const std::string dive = engine == "native" ? "native/pseudocost-dive" : "scip/pscostdiving";
  EXPECT_GT(runs(explored, dive, false), runs(record(model, engine, {}), dive, false));
  Model shifted = model;
  shifted.offset = 1000;
  const Solved solved = run(shifted, engine, Schedule{.extra_runs = true}, {.gap = 0, .recording = true});
  const Note note = Note::from_part(solved.notes.at(0));
  EXPECT_NEAR(note.search.best, (model.maximize ? -1 : 1) * solved.result.objective.value(), 1e-4);
  EXPECT_LT(note.search.root_bound, note.search.best);
  EXPECT_GT(note.search.root_bound, note.search.best - 0.1 * std::abs(note.search.best));
  EXPECT_TRUE(std::ranges::any_of(note.records, &Record::success));
}

TEST(Native, RecordingAndAnotherEnginesScheduleLeaveTheSearchAsItIs) {
  const Model model = generate("setcover", std::vector{300, 600}, 2);
  const Outcome plain = run(model, "native", {}).search;
  const Solved recorded = run(model, "native", Schedule{.extra_runs = true}, {.recording = true});
  const Outcome foreign = run(model, "native", Schedule{.rules = {{"scip/rins", {0, 0}}}}).search;
  EXPECT_GT(runs(Note::from_part(recorded.notes.at(0)), "native/lock-dive", false), 0);
  EXPECT_EQ(foreign.work, plain.work);
  EXPECT_EQ(recorded.search.work, plain.work);
  EXPECT_EQ(recorded.search.counts, plain.counts);
}

TEST(Native, CountsShowWhatIsOffAndWhatIsKeener) {
  const Model model = branching_model("native");
  auto usual = run(model, "native", {}).search.counts;
  auto advised =
      run(model, "native", Schedule{.rules = {{"native/rins", {0, 0}}, {"native/local-search", {1, 16}}}})
          .search.counts;
  EXPECT_GT(usual["rins"], 0);
  EXPECT_EQ(advised["rins"], 0);
  EXPECT_GT(advised["local searches"], usual["local searches"]);
}

TEST(Native, DeterministicThreadsRepeatUnderASchedule) {
  const Model model = branching_model("native");
  const Schedule schedule = random_schedule(record(model, "native", {.extra_runs = true}), 1);
  const SolveOptions options{.threads = 3, .deterministic = true};
  const Solved first = run(model, "native", schedule, options),
               second = run(model, "native", schedule, options);
  EXPECT_EQ(first.search.counts, second.search.counts);
  EXPECT_EQ(first.result.parts.at(0).calls, second.result.parts.at(0).calls);
  EXPECT_GT(first.result.parts.at(0).calls, schedule.rules.size());
}

TEST(Journal, StaysSmallAndKeepsItsSums) {
  Journal journal(true, 0);
  for (int k = 0; k < 5000; ++k)
    journal.add({"native", "rins", false, {.depth = k, .incumbent = 5}, k == 77 ? 4.0 : 5.0, 0.5});
  const Note note = Note::from_part(journal.note().to_part());
  double seconds = 0;
  for (const Record& record : note.records) seconds += record.seconds;
  EXPECT_LE(note.records.size(), Journal::most_records + 1);
  EXPECT_EQ(runs(note, "native/rins", false), 5000);
  EXPECT_EQ(seconds, 2500);
  EXPECT_EQ(std::ranges::count_if(note.records, &Record::success), 1);
}

/// "deep" succeeds mostly at deep nodes, "useless" never, and "free" costs next to nothing.
Note planted_note(unsigned seed) {
  Random random(seed);
  Note note{.extra_runs = true, .search = {.seconds = 1, .root_bound = 90, .best = 100}};
  note.records.push_back({"native/deep", true, 1, 0.2});
  note.records.push_back({"native/useless", true, 1, 0.01, infinity, 102});
  for (int k = 0; k < 40; ++k) {
    Features features;
    for (double& feature : features) feature = uniform(random);
    const bool success = uniform(random) < (features[0] > 0.8 ? 0.7 : 0.01);
    note.records.push_back({"native/deep", false, 1, 0.01, 102, success ? 100.5 : infinity, features});
    note.records.push_back({"native/useless", false, 1, 0.01, 102, infinity, features});
    note.records.push_back({"native/free", false, 1, 1e-6, 102, infinity, features});
  }
  return note;
}

std::vector<Note> planted_notes(unsigned count) {
  std::vector<Note> notes(count);
  for (unsigned seed = 0; seed < count; ++seed) notes[seed] = planted_note(seed);
  return notes;
}

TEST(Fit, RecoversAPlantedRule) {
  const Schedule fixed = fit(planted_notes(20), Goal::proof, {});
  const Schedule by_node = fit(planted_notes(20), Goal::proof, {.by_node = true});
  EXPECT_EQ(fixed.rules.at("native/useless").tree, 0);
  EXPECT_EQ(fixed.rules.at("native/useless").root, 4);
  EXPECT_EQ(fixed.rules.at("native/deep").root, 0);
  EXPECT_TRUE(fixed.rules.at("native/free").is_usual());
  EXPECT_FALSE(fixed.rules.at("native/deep").chooses_nodes());
  EXPECT_EQ(fixed.rules.at("native/deep").tree, 1);
  EXPECT_EQ(by_node.rules.at("native/deep").tree, 4) << "it pays better where it is known to succeed";
  EXPECT_GT(fit(planted_notes(20), Goal::primal, {}).rules.at("native/deep").tree, 1);
  EXPECT_EQ(fit(planted_notes(20), Goal::proof, {.keenness = -1}).rules.at("native/deep").tree, 0);
  for (const Record& fresh : planted_note(99).records) {
    const double depth = fresh.features[0];
    if (depth > 0.5 && depth < 0.85) continue;
    EXPECT_EQ(by_node.form.accepts(by_node.rules.at("native/deep").weights, fresh.features), depth > 0.5);
  }
}

class Learning : public ::testing::Test {
 protected:
  Evidence evidence(const std::vector<Note>& notes, const std::string& engine = "native") {
    for (const Note& note : notes) instance.notes.push_back(note.to_part());
    return {.examples = {&example, 1}, .engine = engine};
  }
  Instance instance;
  const Instance* example = &instance;
  HeuristicsLearner learner;
};

TEST_F(Learning, RecordsOnceForAnEngineAndProposesAFewDifferentSchedules) {
  const std::optional<Collection> collection = learner.collect(evidence({}, ""));
  EXPECT_TRUE(Schedule::from_part(collection.value().helper.value().fit({})).extra_runs);
  const Evidence known = evidence(planted_notes(20));
  EXPECT_FALSE(learner.collect(known));
  std::vector<std::string> labels;
  while (const auto candidate = learner.propose(known)) labels.push_back(candidate->label);
  EXPECT_EQ(labels,
            (std::vector<std::string>{"by family", "by node", "by family, leaner", "by family, keener"}));
  EXPECT_TRUE(learner.collect(evidence({}, "scip")));
}

TEST_F(Learning, GoesOnFromAnOlderPart) {
  const std::vector<Note> notes = planted_notes(20);
  const Schedule older = fit(std::span(notes).first(18), Goal::proof, {.by_node = true});
  const Evidence known = evidence({notes[18], notes[19]});
  const Schedule newer = Schedule::from_part(learner.inherit(older.to_part(), known).fit(known.examples));
  const Rule &before = older.rules.at("native/deep"), &after = newer.rules.at("native/deep");
  EXPECT_NEAR(after.at_root.cost, 20 * 0.2, 1e-9);
  EXPECT_GT(after.in_tree.successes, before.in_tree.successes);
  EXPECT_NE(after.weights, before.weights);
  EXPECT_NEAR(after.weights[0], before.weights[0], 0.2 * before.weights[0]);
}

TEST_F(Learning, SaysWhyThereIsNothingToLearn) {
  EXPECT_FALSE(learner.collect(evidence({}, "highs")));
  EXPECT_FALSE(learner.propose(evidence({}, "highs")));
  EXPECT_NE(learner.excuse().find("highs engine"), std::string::npos);

  Evidence easy = evidence({{true, {1, 90, 100}, {{"native/rens", true, 1, 0.001, infinity, 100}}}});
  easy.seconds = {{Phase::heuristics, 0.001}, {Phase::tree, 1}};
  EXPECT_TRUE(learner.collect(easy));
  EXPECT_FALSE(learner.propose(easy));
  EXPECT_NE(learner.excuse().find("first solution"), std::string::npos);
}

TEST(Parts, ThatAreBadAreRefused) {
  const Part good = Schedule{.rules = {{"native/rins", {0, 4}}}}.to_part();
  const Model model = testing::random_model(1);
  Plan plan;
  EXPECT_EQ(apply_heuristics(good, model, plan), 1);
  std::vector<Part> bad(9, good);
  const auto rule = [&](int k) -> std::vector<double>& { return bad[k].tensors["native/rins"].values; };
  bad[0].version = 2;
  bad[1].tensors.erase("keenness");
  bad[2].tensors["keenness"].values = {7};
  rule(3).pop_back();
  rule(4)[1] = 1e9;
  rule(5)[0] = 0.5;
  rule(6)[4] = -1;
  rule(7).back() = std::nan("");
  rule(8).back() = 1e300;
  for (const Part& part : bad) {
    EXPECT_THROW(apply_heuristics(part, model, plan), InputError) << &part - bad.data();
    EXPECT_THROW(HeuristicsLearner().inherit(part, {}), InputError);
  }
}

}  // namespace
}  // namespace dejamip::heuristics
