// The diving, lns and lazy-rows parts, their learners, and self-training.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <deque>

#include "families/families.hpp"
#include "io/io.hpp"
#include "io/scratch_files.hpp"
#include "nn/stored.hpp"
#include "solve/models.hpp"
#include "support/oracle.hpp"
#include "techniques/diving/learner.hpp"
#include "techniques/lazy_rows/learner.hpp"
#include "techniques/lns/imitation.hpp"
#include "techniques/lns/learner.hpp"
#include "techniques/self_training.hpp"
#include "techniques/techniques.hpp"
#include "train/pool.hpp"
#include "train/studies.hpp"

namespace dejamip {
namespace {

using ::testing::ElementsAre;
using testing::Entries;
using ::testing::FloatNear;
using ::testing::Pointwise;

Part with_random_network(Part part, const nn::Lesson& lesson, unsigned seed) {
  nn::store(nn::random_network(lesson.shape, seed), part);
  return part;
}

TEST(Parts, RandomWeightsNeverChangeTheOptimum) {
  std::map<std::string, std::int64_t> calls;
  for (unsigned seed = 0; seed < 36; ++seed) {
    SCOPED_TRACE(seed);
    Model model = seed % 2 == 0 ? testing::random_model(seed) : testing::knapsack(seed, 14);
    model.maximize = seed % 5 == 0;
    const diving::Variant variant{static_cast<diving::Style>(seed / 3 % 3), seed % 4 < 2, 0.001};
    const std::vector<double> once(model.row_count(), 1);
    const Policy policy{
        {with_random_network(variant.to_part(), diving::lesson_for(model), seed),
         with_random_network(lns::to_part({.share = 0.8, .work = 0.0003}), lns::lesson_for(model), seed),
         lazy_rows::Forecast{seed % 3 == 0, 1, Layout::of(model), once, once}.to_part()}};
    const SolveOptions options{.gap = 0,
                               .threads = seed % 7 < 2 ? 2 : 1,
                               .deterministic = seed % 7 % 5 == 1,
                               .engine = std::string(engines()[seed % 3]->name),
                               .without = std::vector<std::string>(seed % 6 == 1, "diving.network")};
    const Result result = solve(model, options, policy, techniques()).result;
    const std::optional<double> optimum = testing::optimum_by_enumeration(model);
    ASSERT_EQ(to_string(result.status), optimum ? "optimal" : "infeasible");
    if (optimum) {
      EXPECT_NEAR(*result.objective, *optimum, 1e-5);
    }
    EXPECT_THAT(result.warnings, ::testing::IsEmpty());
    for (const PartUsage& usage : result.parts) calls[usage.name] += usage.calls - 1;
  }
  for (const char* part : {"diving", "lns", "lazy-rows"}) EXPECT_GT(calls[part], 30) << part;
}

TEST(LazyRows, AllComeInIfTheModelIsUnboundedWithoutThem) {
  Model model = testing::knapsack(0, 12);
  model.add_column(-1, 0, infinity, ColumnType::continuous);
  Entries cap{{12, 1}};
  for (int j = 0; j < 12; ++j) cap.push_back({j, 1});
  model.add_row(-infinity, cap, 20);
  const Solved lazy = solve(model, {.gap = 0}, {{lazy_rows::Forecast{}.to_part()}}, techniques());
  EXPECT_EQ(lazy.result.parts.at(0).calls, 4);
  EXPECT_FALSE(lazy.search.counts.contains("lazy rounds"));
  EXPECT_NEAR(*lazy.result.objective, *solve(model, {.gap = 0, .engine = "scip"}).result.objective, 1e-6);
}

TEST(Parts, OneThatIsDamagedIsRefused) {
  const Model model = testing::knapsack(0, 5);
  Part diving = with_random_network(diving::Variant{}.to_part(), lns::lesson_for(model), 0);
  Part lns = with_random_network(lns::to_part({.share = 0.5, .work = 1}), diving::lesson_for(model), 0);
  Part lazy = lazy_rows::Forecast{true, 0, Layout::of(model), {1}, {1}}.to_part();
  Plan plan;
  EXPECT_THROW(apply_diving(diving, model, plan), InputError);
  EXPECT_THROW(apply_lns(lns, model, plan), InputError);
  EXPECT_THROW(apply_lns(lns::to_part({.share = 1, .work = 1}), model, plan), InputError);
  EXPECT_THROW(apply_lazy_rows(lazy, model, plan), InputError);
}

// From `generate commitment --size 14x6x6 -n 12 --seed 1` and `train --keep` with every part and both
// networks.
TEST(Fixtures, ThePrimalPartsOfVersionOneStillLoadAndAdvise) {
  const Policy policy = Policy::load(DEJAMIP_TESTS "/fixtures/primal_parts_1.policy");
  const Model model = generate("commitment", std::vector{14, 6, 6}, 1, 12);
  const Result result = solve(model, {.gap = 0}, policy, techniques()).result;
  const double optimum = solve(model, {.gap = 0, .engine = "scip"}).result.objective.value();
  EXPECT_NEAR(result.objective.value(), optimum, 1e-6 * optimum);
  EXPECT_THAT(result.warnings, ::testing::IsEmpty());
  ASSERT_EQ(result.parts.size(), 6);
  for (const PartUsage& part : result.parts) EXPECT_GT(part.calls, 0) << part.name;
  EXPECT_EQ(std::ranges::count_if(policy.parts, [](const Part& part) { return nn::load(part).has_value(); }),
            2);
}

TEST(Graph, FeaturesKeepTheirMeaning) {
  Model model{.maximize = true};
  model.add_column(4, 0, 1, ColumnType::integer);
  model.add_column(-1, 0, infinity, ColumnType::continuous);
  model.add_row(5, Entries{{0, 3}, {1, 4}}, infinity);
  const nn::Graph graph = graph_of(model, {{0.25, 2}, {0, 6}, {0.4}}, 0, 0);
  const auto ln = [](double x) { return static_cast<float>(std::log(x)); };
  // The typical cost is 2, and the row is turned round: -0.6 x - 0.8 y <= -1.
  EXPECT_THAT(graph.by_row.value, ElementsAre(-0.6F, -0.8F));
  EXPECT_THAT(graph.rows.values,
              Pointwise(FloatNear(1e-5), std::vector<float>{0, 0, -ln(2), ln(3), ln(6), 0.388057F, 0.5, 1, 0,
                                                            ln(1.75), -ln(2)}));
  EXPECT_THAT(std::vector(graph.columns.values.begin(), graph.columns.values.begin() + own_column_features),
              Pointwise(FloatNear(1e-5), std::vector<float>{1, 1, 0, 0, 0, ln(2), -ln(3), -ln(2), ln(2),
                                                            -0.3F, 0, 1, 0.25, 0.5, 0, 0, 0}));
}

TEST(Diving, EnergyWeightsSpreadOverAFewGoodSolutionsAtAnyScale) {
  for (const double scale : {1e-3, 1e9}) {
    std::vector<Pooled> pool;
    pool.reserve(31);
    for (int s = 0; s < 30; ++s) pool.push_back({scale * (1 + 1e-4 * s)});
    pool.push_back({2 * scale});
    const std::vector<double> weights = diving::energy_weights(pool);
    double squares = 0;
    for (const double weight : weights) squares += weight * weight;
    EXPECT_NEAR(1 / squares, 3.75, 1.25);
    EXPECT_NEAR(weights[1] / weights[0], weights[2] / weights[1], 1e-6);
    EXPECT_LT(weights.back(), 1e-12);
  }
}

TEST(Diving, BitsLeadBackToEveryValueOfAGeneralInteger) {
  Model model;
  model.add_column(0, 0, 9, ColumnType::continuous);
  model.add_column(0, -3, 9, ColumnType::integer);
  model.add_column(0, 0, infinity, ColumnType::integer);
  const int bits = diving::bits_needed(model);
  EXPECT_EQ(bits, 4);
  for (int value = -3; value <= 9; ++value) {
    const auto targets =
        diving::targets_of(model, std::vector<Pooled>{{0, {static_cast<float>(value), 5}}}, bits);
    nn::Matrix logits(3, bits + diving::coverages.size());
    for (int bit = 0; bit < bits; ++bit) logits(1, bit) = 20 * targets.values(1, bit) - 10;
    const auto decoded = [&] {
      return diving::decode(model, logits, diving::Style::likeliest).neighbourhoods.at(0).ranges;
    };
    EXPECT_THAT(decoded(), ElementsAre(Range{1, 1.0 * value, 1.0 * value}));
    logits(1, 1) = 0;  // It stops at the first bit that it is unsure of.
    EXPECT_THAT(decoded(), ElementsAre(value <= 3 ? Range{1, -3, 3} : Range{1, 4, 9}));
  }
}

TEST(Diving, EachHeadFixesItsCoverageOfTheColumnsThatItLikesBest) {
  const Model model = testing::knapsack(0, 200);
  nn::Matrix logits(200, 1 + diving::coverages.size());
  for (int j = 0; j < 200; ++j) {
    logits(j, 0) = j % 4 == 0 ? 3 : -3;
    std::ranges::fill(logits.row(j).subspan(1), -j);
  }
  const Dive dive = diving::decode(model, logits, diving::Style::likeliest);
  const std::vector<Range>& half = dive.neighbourhoods.back().ranges;
  ASSERT_EQ(half.size(), 100);
  for (const auto& [j, lower, upper] : half) EXPECT_TRUE(j < 100 && lower == (j % 4 == 0) && upper == lower);

  const Dive drawn = diving::decode(model, logits, diving::Style::sampled);
  EXPECT_NE(drawn.neighbourhoods.at(1).ranges, drawn.neighbourhoods.at(2).ranges);
  // Three quarters of 150 zeros and a quarter of 50 ones, each wrong with a chance of 4.74%.
  const Neighbourhood region = diving::decode(model, logits, diving::Style::trust).neighbourhoods.back();
  EXPECT_EQ(region.ranges.size(), 112 + 12);
  EXPECT_EQ(region.radius, 9);
}

TEST(Lns, TheExpertMovesToTheBestSolutionWithinItsRadius) {
  const auto ones = [](double objective, int count) {
    Pooled solution{objective, std::vector<float>(40)};
    std::fill_n(solution.integers.begin(), count, 1);
    return solution;
  };
  const std::vector pool{ones(1, 40), ones(2, 9), ones(3, 2), ones(4, 0)};
  EXPECT_EQ(lns::expert_move(pool, 3), 1);
  EXPECT_EQ(lns::expert_move(pool, 1), 0);
  EXPECT_EQ(lns::expert_move(pool, 0), std::nullopt);
}

/// Instances with what a recording solve leaves in them.
class Learning : public testing::ScratchFiles {
 protected:
  void add(const Model& model, const Policy& policy = {}) {
    const auto file = folder / fmt::format("{}.mps", instances.size());
    write_model(model, file);
    Solved solved = solve(model, {.gap = 0, .pool = 10, .recording = true}, policy, techniques());
    Instance& instance = instances.emplace_back(Instance{.file = file,
                                                         .objective = *solved.result.objective,
                                                         .relaxation = solved.relaxation,
                                                         .notes = solved.notes});
    instance.binding_rows.insert(solved.binding_rows.begin(), solved.binding_rows.end());
    instance.pool = pooled_forms(model, solved.result.solutions);
    examples.push_back(&instance);
  }
  [[nodiscard]] Evidence evidence() const {
    return {.examples = examples, .options = {.budget = 50, .time_limit = 5}};
  }
  [[nodiscard]] Part fitted(const Candidate& candidate) const {
    Part part = candidate.fit(examples);
    if (candidate.study) part.tensors.merge(candidate.study->fit(examples, {}).tensors);
    return Policy::decode(Policy{{part}}.encode(), "a part").parts.at(0);
  }

  std::deque<Instance> instances;
  std::vector<const Instance*> examples;
  std::shared_ptr<Readings> readings = std::make_shared<Readings>();
};

/// Twenty pairs, each of which takes its cheaper member.
Model pairs(unsigned seed) {
  std::mt19937 random(seed);
  Model model;
  for (int k = 0; k < 20; ++k) {
    const double gap = (1.0 + random() % 5) * (random() % 2 == 0 ? 1 : -1);
    model.add_column(10 + gap, 0, 1, ColumnType::integer, fmt::format("a{}", k));
    model.add_column(10 - gap, 0, 1, ColumnType::integer, fmt::format("b{}", k));
    model.add_row(1, Entries{{2 * k, 1}, {2 * k + 1, 1}}, 1, fmt::format("one{}", k));
  }
  return model;
}

/// The share of the columns that a diving part guesses right with no LP.
double accuracy(const Part& part, const Model& model) {
  Plan plan;
  apply_diving(part, model, plan);
  const std::vector<double> expected = plan.primal.diver.propose({}).expected;
  double right = 0;
  for (int j = 0; j < expected.size(); ++j) right += (expected[j] > 0.5) == (model.cost[j] < 10);
  return right / model.column_count();
}

TEST_F(Learning, DivingPredictsAnUnseenInstanceAndAnUpdateKeepsThat) {
  for (unsigned seed = 0; seed < 6; ++seed) add(pairs(seed));
  DivingLearner learner(readings);
  const Part part = fitted(learner.propose(evidence()).value());
  EXPECT_GT(accuracy(part, pairs(100)), 0.9);
  EXPECT_THAT(part.tensors.at("counts").values, ::testing::Each(6));

  examples.clear();
  add(pairs(6));
  DivingLearner heir(std::make_shared<Readings>());
  const Part updated = fitted(heir.inherit(part, evidence()));
  EXPECT_GT(accuracy(updated, pairs(100)), 0.9);
  EXPECT_THAT(updated.tensors.at("counts").values, ::testing::Each(7));
}

TEST(Diving, AnExampleDoesNotSeeItsOwnSolutionInThePriors) {
  const Model model = pairs(0);
  const std::vector<Pooled> pool{{0, std::vector<float>(40, 1)}};
  diving::Priors priors(Layout::of(model));
  const Match same = match(priors.layout(), model).value();
  priors.observe_solutions(same, std::vector<float>(40, 1));
  priors.observe_solutions(same, std::vector<float>(40, 0));
  nn::Lesson lesson = diving::lesson_for(model);
  diving::teach(model, pool, {}, priors, lesson);
  EXPECT_EQ(lesson.examples.at(0).graph->columns(0, own_column_features + 4), -1);
}

TEST(Lns, TheNetworkLearnsWhichColumnsTheExpertChanges) {
  // The incumbent has the dearer member of every third pair.
  const auto point = [](const Model& model, int period) {
    std::vector<double> x(40);
    for (int j = 0; j < 40; ++j) x[j] = (model.cost[j] < 10) != (j / 2 % period == 2);
    return x;
  };
  nn::Lesson lesson = lns::lesson_for(pairs(0));
  for (unsigned seed = 0; seed < 8; ++seed) {
    const Model model = pairs(seed);
    const std::vector solutions{point(model, 1), point(model, 3 + seed % 3)};
    std::vector<Part> notes(1);
    if (seed % 2 == 0) lns::note_demonstration(model, solutions, notes[0]);
    lns::teach(model, pooled_forms(model, solutions, seed % 2 == 0 ? 0 : 2), notes, {}, lesson);
    EXPECT_EQ(lesson.examples.size(), seed + 1);
  }
  const Model unseen = pairs(100);
  const auto predict = lns::predictor(unseen, nn::load(fit_network(lesson, 1, {})).value());
  const std::vector<double> chances = predict({}, std::vector(1, point(unseen, 6)));
  std::array<double, 2> sums{};
  for (int j = 0; j < 40; ++j) sums[j / 2 % 6 == 2] += chances[j];
  EXPECT_GT(sums[1] / 6, 4 * sums[0] / 34);
}

TEST_F(Learning, LnsKeepsHowItsArmsDid) {
  add(testing::knapsack(0, 40, 5), {{lns::to_part({.share = 0.9, .work = 0.001})}});
  LnsLearner learner(readings);
  const Candidate classical = learner.propose(evidence()).value();
  EXPECT_TRUE(lns::from_part(classical.fit(examples)).past.empty());
  const Part part = learner.as_variant(classical, "network", evidence()).fit(examples);
  EXPECT_GT(lns::from_part(part).past.size(), 3);
}

TEST_F(Learning, LazyRowsLeavesOutMostLineLimitsAndKeepsTheOptimum) {
  const std::vector size{14, 6, 6};
  for (int day = 0; day < 4; ++day) add(generate("commitment", size, 0, day));
  LazyRowsLearner learner(readings);
  ASSERT_TRUE(learner.collect(evidence()));
  const Part part = fitted(learner.propose(evidence()).value());
  const Model today = generate("commitment", size, 0, 9);
  const Result lazy = solve(today, {.gap = 0}, {{part}}, techniques()).result;
  const double optimum = solve(today, {.gap = 0, .engine = "scip"}).result.objective.value();
  EXPECT_NEAR(lazy.objective.value(), optimum, 1e-6 * optimum);
  EXPECT_GT(lazy.parts.at(0).calls, today.row_count() / 5);
}

TEST_F(Learning, LazyRowsExcusesItselfWhereRowsAreFew) {
  for (unsigned seed = 0; seed < 2; ++seed) add(testing::knapsack(seed, 15));
  LazyRowsLearner learner(readings);
  EXPECT_FALSE(learner.collect(evidence()));
  EXPECT_FALSE(learner.propose(evidence()));
  EXPECT_NE(learner.excuse(), "");
}

TEST(SelfTraining, UsesBothPartsOnAHardModelAndNeitherSpoilsAnEasyOne) {
  Model hard = testing::knapsack(0, 250, 30);
  hard.maximize = true;
  for (double& cost : hard.cost) cost = -cost;
  const Result result = solve_self_trained(hard, {.deadline = Deadline(6)}, {});
  EXPECT_EQ(result.status, Status::time_limit);
  EXPECT_EQ(hard.objective(result.solutions.at(0)), result.objective);
  EXPECT_EQ(result.trace.back().objective, result.objective);
  EXPECT_TRUE(std::ranges::is_sorted(result.trace, {}, &TracePoint::objective));
  EXPECT_THAT(result.parts, ElementsAre(::testing::Field(&PartUsage::name, "lns"),
                                        ::testing::Field(&PartUsage::name, "diving")));

  const Model easy = testing::knapsack(0, 12);
  EXPECT_EQ(solve_self_trained(easy, {.gap = 0}, {}).objective, testing::optimum_by_enumeration(easy));
  EXPECT_THROW(static_cast<void>(solve_self_trained(easy, {.deterministic = true}, {})), InputError);
}

}  // namespace
}  // namespace dejamip
