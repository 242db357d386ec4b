// The branching part: solving with it, recording for it, and training it.
#include <gmock/gmock.h>

#include <numeric>
#include <random>

#include "branching/rules.hpp"
#include "families/families.hpp"
#include "io/scratch_files.hpp"
#include "nn/stored.hpp"
#include "solve/models.hpp"
#include "solve/solve.hpp"
#include "support/oracle.hpp"
#include "support/simulated_executor.hpp"
#include "techniques/branching/adjust.hpp"
#include "techniques/branching/admm_expert.hpp"
#include "techniques/branching/learner.hpp"
#include "techniques/branching/lessons.hpp"
#include "techniques/branching/recorder.hpp"
#include "techniques/techniques.hpp"
#include "train/studies.hpp"
#include "train/work.hpp"

namespace dejamip::branching {
namespace {

using ::testing::HasSubstr;

Part with_random_network(const Form& form, Kind kind, unsigned seed, float magnified = 1) {
  nn::Network network = nn::random_network(shape_of(kind), seed);
  for (auto& [name, matrix] : network.weights)
    for (float& weight : matrix.values) weight *= magnified;
  Part part = form.to_part();
  nn::store(network, part);
  return part;
}

Solved solve_with(const Model& model, const Part& part, const std::string& engine) {
  return solve(model, {.gap = 0, .engine = engine, .settings = testing::bare_tree()}, {{part}}, techniques());
}

std::vector<Tree> record(const Model& model, const Order& order, const std::string& engine = "native") {
  Part part = Form{}.to_part();
  order.store(part);
  return trees_of(
      Policy::decode(Policy{solve_with(model, part, engine).notes}.encode(), "notes").parts.at(0));
}

Model auction(unsigned seed) { return generate("auctions", std::vector{50, 200}, seed); }

TEST(Branching, RandomWeightsNeverChangeTheOptimum) {
  std::map<std::pair<std::string, int>, std::int64_t> calls;
  for (unsigned seed = 0; seed < 160; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto either = [&]<class T>(T first, T second) { return random() % 2 == 0 ? first : second; };
    Model model = seed % 3 == 0 ? testing::random_model(seed) : testing::knapsack(seed, 13);
    model.offset = seed;
    const Form form{either(2, Form::any_depth),
                    either(1, 4),
                    either(1, Form::any_depth),
                    either(0.0, 1.0),
                    either(0.0, 1.0),
                    either(0.0, 8.0),
                    std::vector(either(0, CandidateFeatures::lean), 0.5)};
    // Weights so large give logits that are infinite or NaN.
    const Part part =
        with_random_network(form, static_cast<Kind>(seed % 4), seed, seed % 11 == 0 ? 1e30F : 1);
    const SolveOptions options{.gap = 0,
                               .threads = either(1, 2),
                               .deterministic = either(false, true),
                               .engine = seed / 4 % 2 == 0 ? "native" : "scip",
                               .settings = seed % 5 == 0 ? Settings{} : testing::bare_tree()};
    const Result result = solve(model, options, {{part}}, techniques()).result;
    const std::optional<double> optimum = testing::optimum_by_enumeration(model);
    ASSERT_EQ(to_string(result.status), optimum ? "optimal" : "infeasible");
    EXPECT_NEAR(result.objective.value_or(0), optimum.value_or(0), 1e-5);
    EXPECT_THAT(result.warnings, ::testing::IsEmpty());
    calls[{options.engine, seed % 4}] += result.parts.at(0).calls - 1;
  }
  for (const auto& [where, count] : calls) EXPECT_GT(count, 30) << where.first << " " << where.second;
}

TEST(Branching, KeepsTheOptimumThroughPresolveCutsRestartsAndThreads) {
  const Form form{.towards_optimum = 1, .doubt = 8};
  for (const char* engine : {"native", "scip"}) {
    std::int64_t calls = 0;
    for (unsigned seed = 0; seed < 4; ++seed) {
      Model model = testing::knapsack(seed, 32, 5);
      for (int j = 0; j < 4; ++j) model.type[j] = ColumnType::continuous;
      model.upper[5] = 7;
      const Policy policy{{with_random_network(form, static_cast<Kind>(seed), seed)}};
      const Settings settings{{"heuristics", "fast"}, {"root_rounds", "3"}};
      const Result result =
          solve(model, {.gap = 0, .threads = 2, .engine = engine, .settings = settings}, policy, techniques())
              .result;
      EXPECT_NEAR(*result.objective, testing::search_with(highs_engine(), model, nullptr).objective, 1e-4);
      calls += result.parts.at(0).calls;
    }
    EXPECT_GT(calls, 100) << engine;
  }
}

TEST(Branching, HandsOverBelowItsDepth) {
  for (const char* engine : {"native", "scip"}) {
    const Part part = with_random_network({.depth = 1}, Kind::lean, 0);
    const Solved solved = solve_with(testing::knapsack(0, 20), part, engine);
    EXPECT_EQ(solved.search.counts.at("advised branchings"), 3) << engine;
    EXPECT_GT(solved.result.nodes, 7);
  }
}

TEST(Branching, ADamagedPartIsLeftUnusedWithAWarning) {
  const std::vector<void (*)(Part&)> damages{
      [](Part& part) { part.version = 2; },
      [](Part& part) { part.tensors["shortlist"].values = {0}; },
      [](Part& part) { part.tensors["doubt"].values = {-1}; },
      [](Part& part) { part.tensors["tilt"] = {{1}, {1}}; },
      [](Part& part) { part.tensors.erase("network.scores.bias"); },
      [](Part& part) { nn::store(nn::random_network({.scorer = {5, 8, 1, outputs}}, 0), part); },
      [](Part& part) { nn::store(nn::random_network({3, 3, outputs}, 0), part); }};
  for (const auto damage : damages) {
    Part part = with_random_network({}, Kind::scorer, 0);
    damage(part);
    const Result result = solve_with(testing::knapsack(0, 12), part, "native").result;
    EXPECT_THAT(result.warnings, ::testing::ElementsAre(HasSubstr("'branching' is not used")));
    EXPECT_EQ(result.objective, testing::optimum_by_enumeration(testing::knapsack(0, 12)));
  }
}

// From `generate auctions --size 60x250 -n 12 --seed 1` and `train --only branching --keep branching.hybrid`.
TEST(Fixtures, TheBranchingPartOfVersionOneStillLoadsAndGivesSmallerTreesThanPseudocosts) {
  const Policy policy = Policy::load(DEJAMIP_TESTS "/fixtures/branching_1.policy");
  Settings settings = testing::bare_tree();
  settings["branching"] = "pseudocost";
  std::int64_t with = 0, without = 0;
  for (unsigned seed = 20; seed < 26; ++seed) {
    const SolveOptions options{.gap = 0, .engine = "native", .settings = settings};
    const Result learned = solve(auction(seed), options, policy, techniques()).result;
    const Result plain = solve(auction(seed), options).result;
    EXPECT_NEAR(*learned.objective, *plain.objective, 1e-6);
    with += learned.nodes;
    without += plain.nodes;
  }
  EXPECT_LT(1.3 * with, without);
}

TEST(Recorder, LabelsTheWayToAKnownOptimumAndKeepsWithinItsAllowance) {
  const Model model = testing::knapsack(7, 20, 4);
  const std::vector<double> optimum = solve(model, {.gap = 0}).result.solutions.at(0);
  for (const char* engine : {"native", "scip"}) {
    SCOPED_TRACE(engine);
    const std::vector<Tree> trees = record(
        model, {.head_start = 60, .bulk = 1500, .optimum = optimum, .heads_for_optimum = true}, engine);
    ASSERT_EQ(trees.size(), 1);
    int scored = 0, guided = 0, graphs = 0;
    for (const Sample& sample : trees[0].samples) {
      scored += !sample.scores.empty() && std::ranges::max(sample.scores) == 1;
      guided += !sample.ups.empty();
      graphs += sample.graph != nullptr;
      // Feature 22 is a column's position, which no presolve has changed; SCIP has its own order.
      for (int k = 0; k < sample.ups.size() && engine == native_engine().name; ++k)
        EXPECT_EQ(sample.ups[k], optimum[std::lround(20 * sample.features(k, 22))]);
    }
    EXPECT_GT(scored, 3);
    EXPECT_THAT(guided, ::testing::AllOf(::testing::Gt(2), ::testing::Le(20)))
        << "one path holds the optimum";
    EXPECT_THAT(graphs, ::testing::AllOf(::testing::Gt(0), ::testing::Lt(scored)));
  }
}

TEST(AdmmExpert, ChoosesNearlyAsWellAsTheSimplexMethod) {
  std::vector<Tree> trees = record(auction(1), {.head_start = 60, .parents = 12});
  std::vector<Sample*> samples;
  for (Sample& sample : trees.at(0).samples)
    if (sample.parent) samples.push_back(&sample);
  ASSERT_EQ(samples.size(), 12);
  EXPECT_GT(judge_admm(ask_admm_expert(samples, {}), samples).quality, 0.9);
  EXPECT_EQ(judge_admm(ask_admm_expert(samples, Deadline(0)), samples).admm_seconds, infinity);
}

TEST(Lessons, TeachEveryModelToBeatThePseudocostsOnUnseenInstances) {
  std::vector<Tree> trees;
  for (unsigned seed = 0; seed < 14; ++seed)
    std::ranges::move(record(auction(seed), {.head_start = 60, .bulk = 1e6}), std::back_inserter(trees));
  std::vector<const Tree*> pointers;
  pointers.reserve(trees.size());
  for (const Tree& tree : trees) pointers.push_back(&tree);
  std::vector<Ranker> rankers;
  for (const Kind kind : {Kind::lean, Kind::scorer, Kind::hybrid, Kind::gcnn}) {
    Part part = Form{}.to_part();
    part.tensors.merge(fit_network(lesson_of(shape_of(kind), pointers, true, 0), 0.25, {}).tensors);
    rankers.push_back(Ranker::from_part(part).value());
  }
  std::vector<double> sums(rankers.size() +
                           1);  // Of the exact scores of each model's choices, then the pseudocosts'.
  for (unsigned seed = 20; seed < 24; ++seed) {
    const testing::Scripted rule([&, own = rankers](BranchNode& node) mutable {
      const std::span<const BranchCandidate> candidates = node.candidates();
      const auto count = static_cast<int>(candidates.size());
      Sample exact{.features = {count, 0}, .tried = std::vector<int>(count), .room = 1e30F};
      std::iota(exact.tried.begin(), exact.tried.end(), 0);
      exact.set_scores(node.probe(exact.tried, 1000));
      std::vector<int> best;
      for (std::size_t model = 0; model < sums.size(); ++model) {
        if (model < own.size()) own[model].rank(node);
        list_best(
            1, count,
            [&](int k) {
              return model < own.size() ? own[model].choice(k) : pseudocost_score(candidates[k], 1);
            },
            best);
        sums[model] += exact.scores.at(best[0]);
      }
      return node.depth < 5 ? std::vector<Branch>{{best[0]}} : std::vector<Branch>{};
    });
    testing::search_with(native_engine(), auction(seed), &rule);
  }
  for (std::size_t model = 0; model < rankers.size(); ++model)
    EXPECT_GT(sums[model], 1.1 * sums.back()) << kind_names[model];
}

/// A lab on eight small auctions, whose solves each test provides.
class InALab : public testing::ScratchFiles {
 protected:
  void open(std::function<dejamip::Run(const Job&)> run) {
    std::vector<std::filesystem::path> files;
    for (int k = 0; k < 8; ++k)
      write_model(auction(k), files.emplace_back(folder / (std::to_string(k) + ".mps")));
    instances = screen(files, options.log).instances;
    executor.emplace(2, std::move(run));
    lab.emplace(instances, *executor, options);
    workbench.emplace(*lab, Contender{}, part_name);
  }
  /// A real solve that is charged a second.
  static dejamip::Run real_run(const Job& job) {
    dejamip::Run run = run_job(job, techniques());
    run.seconds = 1;
    return run;
  }
  static Part part_of(const Job& job) { return Policy::decode(job.policy, "the job").parts.back(); }

  std::string log;
  TrainOptions options{.budget = 40,
                       .conditions = {.engine = "native", .settings = testing::bare_tree()},
                       .log = [this](std::string_view line) { log += line; }};
  std::vector<Instance> instances;
  std::optional<testing::SimulatedExecutor> executor;
  std::optional<Lab> lab;
  std::optional<Workbench> workbench;
};

TEST_F(InALab, TheLearnerClonesThenLetsTheCloneDriveAndThenProposesEveryModelAndHandOver) {
  std::vector<bool> driven;
  open([&](const Job& job) {
    driven.push_back(nn::load(part_of(job)).has_value());
    return real_run(job);
  });
  BranchingLearner learner;
  Evidence evidence = lab->evidence({}, part_name);
  evidence.engine.clear();  // It must find that out, or it would not begin with a choice of child.
  ASSERT_TRUE(learner.experiment(evidence, *workbench, 16));
  EXPECT_TRUE(!driven.front() && driven.back() && std::ranges::is_sorted(driven));

  std::string labels;
  while (const std::optional<Candidate> candidate = learner.propose(evidence)) {
    if (evidence.held.empty()) evidence.held = candidate->label;
    labels += candidate->label + "; ";
    learner.observe(candidate->label, -0.01);
  }
  for (const char* words :
       {"lean", "scorer", "hybrid", "gcnn", "shortlist of 4", "down to depth 10", "child, node 8"})
    EXPECT_THAT(labels, HasSubstr(words));
  EXPECT_THAT(evidence.held, HasSubstr("child"));
  evidence.engine = "highs";
  EXPECT_FALSE(learner.experiment(evidence, *workbench, 30));
  EXPECT_THAT(learner.excuse(), HasSubstr("highs engine"));
}

TEST_F(InALab, TheCollectorTurnsToAdmmOnlyWhereTheSimplexMethodIsSlower) {
  float simplex_seconds = 0;
  int unprobed = 0;
  open([&](const Job& job) {
    dejamip::Run run = real_run(job);
    unprobed += !Order::from_part(part_of(job))->probes;
    std::vector<Tree> trees = trees_of(Policy::decode(run.notes, "notes").parts.at(0));
    for (Tree& tree : trees)
      for (Sample& sample : tree.samples) sample.expert_seconds = simplex_seconds;
    run.notes = Policy{{to_part(trees)}}.encode();
    return run;
  });
  for (const float seconds : {1e-4F, 10.0F}) {
    simplex_seconds = seconds;
    Collector collector;
    const auto collect = [&] {
      return collector.collect(Form{}.to_part(), std::array<std::string, 1>{}, lab->evidence({}, part_name),
                               *workbench, lab->now() + 1);
    };
    EXPECT_GT(collect(), 0);
    EXPECT_GT(collect(), 0);
    EXPECT_EQ(unprobed > 0, seconds > 1);
  }
  EXPECT_THAT(log, HasSubstr("the ADMM expert takes"));
}

TEST_F(InALab, TheAdjustmentFindsTheWeightsOfLeastWorkThroughNoise) {
  std::mt19937 random(0);
  open([&](const Job& job) {
    const std::vector<double> tilt = Form::from_part(part_of(job)).tilt;
    const double excess = std::pow(tilt[0] - 1, 2) + std::pow(tilt[6] + 0.5, 2);
    const double seconds = 0.1 * std::exp(0.3 * excess + std::normal_distribution(0.0, 0.1)(random));
    EXPECT_LE(job.cutoff, 100);
    return dejamip::Run{.seconds = seconds, .explored = 1, .nodes = static_cast<std::int64_t>(random())};
  });
  for (Instance& instance : instances) instance.objective = 100;
  Tree tree{.samples = {{.features = {2, CandidateFeatures::all}}}};
  for (const int feature : {0, 5, 6}) tree.samples[0].features(0, feature) = 2;
  Evidence evidence = lab->evidence({}, part_name);
  evidence.typical_seconds = 0.5;
  const std::array<const Tree*, 1> trees{&tree};
  EXPECT_FALSE(adjust({}, {}, trees, evidence, *workbench, 1));
  const std::vector<double> tilt = adjust({}, {}, trees, evidence, *workbench, 20).value().tilt;
  EXPECT_NEAR(tilt[0], 1, 0.15);
  EXPECT_NEAR(tilt[6], -0.5, 0.15);
  EXPECT_EQ(tilt[1], 0) << "it never varies";
  EXPECT_LT(lab->now(), 21);
}

TEST(Cutoff, EndsTheSearchAtThatBoundWithoutClaimingAnOptimum) {
  Model model = testing::knapsack(1, 20, 4);
  model.offset = 1000;
  const double optimum = testing::optimum_by_enumeration(model).value();
  for (const char* engine : {"native", "scip"}) {
    const Solved solved =
        solve(model, {.engine = engine, .settings = testing::bare_tree(), .cutoff = optimum - 20});
    EXPECT_EQ(solved.search.explored, 1);
    EXPECT_THAT(solved.result.bound.value(),
                ::testing::AllOf(::testing::Ge(optimum - 21), ::testing::Le(optimum)));
    EXPECT_NE(solved.result.status, Status::infeasible);
  }
}

}  // namespace
}  // namespace dejamip::branching
