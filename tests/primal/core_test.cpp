// The core that follows primal advice: propagation, sub-MIPs, large-neighbourhood search and lazy rows.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "model/check.hpp"
#include "solve/models.hpp"
#include "solve/primal/advice.hpp"
#include "solve/primal/cost_fixing.hpp"
#include "solve/primal/improver.hpp"
#include "solve/primal/improving_search.hpp"
#include "solve/primal/lazy_search.hpp"
#include "support/oracle.hpp"

namespace dejamip {
namespace {

using testing::Entries;
using testing::knapsack;
using testing::optimum_by_enumeration;
using testing::random_model;
using Point = std::vector<double>;

Model binaries(int count) {
  Model model;
  for (int j = 0; j < count; ++j) model.add_column(0, 0, 1, ColumnType::integer);
  return model;
}

TEST(Propagator, AddsWhatAFixingImpliesAndLeavesOutWhatItRefutes) {
  Model model = binaries(4);
  model.add_row(1, Entries{{0, 1}, {1, 1}, {2, 1}}, 1);
  EXPECT_EQ(Propagator(model).impose(std::vector<Range>{{1, 1, 1}, {0, 1, 1}}, {}),
            (std::vector<Range>{{0, 0, 0}, {1, 1, 1}, {2, 0, 0}}));
}

TEST(Propagator, PutsFirstAColumnThatEarlierOnesLeftNoValue) {
  Model model = binaries(3);  // With column 0 at one, the others must be both equal and different.
  model.add_row(-infinity, Entries{{0, 1}, {1, 1}, {2, -1}}, 1);
  model.add_row(-infinity, Entries{{0, 1}, {1, -1}, {2, 1}}, 1);
  model.add_row(1, Entries{{1, 1}, {2, 1}}, 1);
  EXPECT_EQ(Propagator(model).impose(std::vector<Range>{{0, 1, 1}, {1, 1, 1}}, {}),
            (std::vector<Range>{{0, 0, 0}, {1, 1, 1}, {2, 0, 0}}));
}

TEST(Propagator, KeepsEveryFixingOfAFeasiblePoint) {
  int points = 0;
  for (unsigned seed = 0; seed < 30; ++seed) {
    const Model model = random_model(seed, {.columns = 7, .rows = 4});
    Point last;
    testing::for_each_feasible_point(model,
                                     [&](std::span<const double> x) { last.assign(x.begin(), x.end()); });
    if (last.empty()) continue;
    ++points;
    std::vector<Range> fixings;
    for (int j = 0; j < last.size(); ++j)
      if (model.lower[j] < model.upper[j]) fixings.push_back({j, last[j], last[j]});
    EXPECT_EQ(Propagator(model).impose(fixings, {}), fixings) << seed;
  }
  EXPECT_GT(points, 10);
}

TEST(SubMip, ATrustRegionHoldsTheBestPointWithinItsRadius) {
  for (int radius = 1; radius < 5; ++radius) {
    const Model model = knapsack(radius, 12);
    const auto centre = [](int j) { return j % 3 == 0 ? 1.0 : 0.0; };
    double nearby = infinity;
    testing::for_each_feasible_point(model, [&](std::span<const double> x) {
      int distance = 0;
      for (int j = 0; j < x.size(); ++j) distance += x[j] != centre(j);
      if (distance <= radius) nearby = std::min(nearby, model.objective(x));
    });
    Neighbourhood region{.radius = radius};
    for (int j = 0; j < model.column_count(); ++j) region.ranges.push_back({j, centre(j), centre(j)});
    Incumbents found(model);
    WorkingModel working(model, {});
    const Task task{.model = model, .incumbents = found, .limits = {.gap = {.relative = 0}}};
    EXPECT_TRUE(AdviceFollower(task, working).search(region));
    EXPECT_EQ(found.objective(), nearby);
  }
}

TEST(Dive, SeesTheRelaxationSecondAndSearchesEachNeighbourhoodOnce) {
  const Model model = knapsack(1, 14);
  Incumbents found(model);
  WorkingModel working(model, {});
  const Task task{.model = model, .incumbents = found, .limits = {.gap = {.relative = 0}}, .threads = 3};
  std::vector<bool> informed;
  const Diver diver{[&](const Relaxation& relaxation) {
                      informed.push_back(relaxation.known());
                      const Neighbourhood none{{{0, 0, 0}}, unlimited}, one{{{0, 1, 1}}, unlimited};
                      return Dive{{none, none, none, one}, {7}};
                    },
                    true, 10, std::make_shared<Meter>()};
  EXPECT_EQ(AdviceFollower(task, working).dive(diver), Point{7});
  EXPECT_EQ(informed, (std::vector{false, true}));
  EXPECT_EQ(diver.meter->calls, 1 + 4);
  EXPECT_EQ(found.objective(), optimum_by_enumeration(model));
}

TEST(Arms, EachSetsFreeAboutItsSizeAndKeepsTheIncumbent) {
  Model model = knapsack(0, 200, 2);
  model.add_column(1, 0, 5, ColumnType::continuous);
  Scene scene(model, 0);
  Point x(model.column_count());
  for (int j = 0; j < 200; j += 5) x[j] = 1;
  scene.solutions = {x, Point(x.size())};
  scene.expected = scene.changes = Point(x.size(), 0.5);
  scene.relaxation = {scene.expected, scene.expected};
  for (const Arm& arm : arms()) {
    if (arm.choose == nullptr) continue;
    SCOPED_TRACE(arm.name);
    const SubMip small = arm.choose(scene, 0.1), large = arm.choose(scene, 0.6);
    EXPECT_TRUE(small.ranges.size() > large.ranges.size() || small.radius < large.radius);
    for (const auto& [j, lower, upper] : large.ranges) EXPECT_TRUE(lower == x[j] && upper == x[j]);
    for (const auto& [j, value] : large.centre) EXPECT_EQ(value, x[j]);
  }
}

TEST(Bandit, FavoursTheArmThatGainsAndSizesEachByItsOwnSearches) {
  Bandit bandit({}, 1);
  std::mt19937_64 random(0);
  const std::vector usable{0, 1, 2};
  std::vector<int> pulls(3);
  for (int step = 0; step < 300; ++step) {
    const int arm = bandit.choose(usable, random);
    ++pulls[arm];
    bandit.observe(arm, 1, arm == 1 && step % 2 == 0 ? 1 : 0, bandit.size(arm) < (arm == 1 ? 0.7 : 0.05));
  }
  EXPECT_GT(pulls[1], 200);
  EXPECT_GT(std::min(pulls[0], pulls[2]), 3);
  EXPECT_NEAR(bandit.size(1), 0.7, 0.1);
  EXPECT_LT(bandit.size(0), 0.12);

  const Bandit taught(bandit.records(), 1);
  EXPECT_EQ(taught.size(1), bandit.size(1));
  int favourite = 0;
  for (int step = 0; step < 100; ++step) favourite += taught.choose(usable, random) == 1;
  EXPECT_GT(favourite, 60);
}

TEST(Improver, ReachesTheOptimumFromNothingAndRepeats) {
  const Model model = knapsack(3, 18);
  const auto improve = [&] {
    std::vector<double> objectives;
    Incumbents found(model, 1, {},
                     [&](const Incumbents::Solution& best) { objectives.push_back(best.objective); });
    WorkingModel working(model, {});
    const Improvement advice{.share = 0.5, .work = 0.001};
    Improver improver({.model = model, .incumbents = found, .deterministic = true}, working, advice, {});
    EXPECT_FALSE(improver.step());
    found.offer(Point(model.column_count()));
    for (int step = 0; step < 80; ++step) EXPECT_TRUE(improver.step());
    EXPECT_GT(improver.records().size(), 6);
    return objectives;
  };
  const std::vector<double> first = improve();
  EXPECT_EQ(first.back(), optimum_by_enumeration(model));
  EXPECT_EQ(first, improve());
}

TEST(Improver, GainsWhileEachEngineRunsAndHandsThatToThePeers) {
  const Model model = knapsack(0, 150, 10);
  for (const Engine* engine : {&native_engine(), &scip_engine(), &highs_engine()}) {
    SCOPED_TRACE(engine->name);
    std::atomic<bool> enough = false;
    Incumbents found(model);
    WorkingModel working(model, {});
    int improvements = 0;
    Improvement advice{.share = 0.5, .work = 0.002, .meter = std::make_shared<Meter>()};
    const Task task{.model = model,
                    .incumbents = found,
                    .limits = {.deadline = Deadline(60).or_when(enough)},
                    .deterministic = true};
    const Search search = search_and_improve(task, working, advice, {}, [&](Task own) {
      own.hooks.on_progress = [&, turn = own.hooks.on_progress](const Progress& progress) {
        const double before = found.objective();
        turn(progress);
        improvements += found.objective() < before;
        enough = improvements > 0 && progress.nodes > 1;
      };
      return run_on(*engine, own);
    });
    EXPECT_GT(advice.meter->calls, 0);
    EXPECT_GT(improvements, 0);
    EXPECT_GT(search.outcome.nodes, 0);
    if (engine != &native_engine()) {
      EXPECT_GT(search.outcome.counts.at("incumbents taken"), 0);
    }
  }
}

TEST(CostFixing, NoDualsCutOffASolutionThatIsGoodEnough) {
  int tightened = 0;
  for (unsigned seed = 0; seed < 60; ++seed) {
    const Model model = random_model(seed, {.columns = 7, .rows = 4});
    const std::optional<double> optimum = optimum_by_enumeration(model);
    if (!optimum) continue;
    std::vector<double> duals = WorkingModel(model, {}).relaxation({}).duals;
    if (seed % 2 == 1) duals[seed % duals.size()] += 0.3 - 0.01 * seed;
    const double enough = *optimum + seed % 3;
    const std::optional<Model> fixed = fixed_by_reduced_costs(model, model, duals, enough);
    if (!fixed) continue;
    ++tightened;
    testing::for_each_feasible_point(model, [&](std::span<const double> x) {
      EXPECT_TRUE(model.objective(x) > enough || worst_violation(*fixed, x).acceptable()) << seed;
    });
  }
  EXPECT_GT(tightened, 15);
}

TEST(LazyRows, AnyChoiceOfRowsKeepsTheAnswerInEveryEngine) {
  std::int64_t repeats = 0;
  for (unsigned seed = 0; seed < 45; ++seed) {
    SCOPED_TRACE(seed);
    const Model model = random_model(seed);
    LazyRows lazy{{-1, 99, 0, 0}};
    for (int i = 0; i < model.row_count(); ++i)
      if ((seed * 7 + i) % 3 > 0) lazy.rows.push_back(i);
    WorkingModel working(model, lazy);
    Incumbents found(model);
    const Task task{.model = model, .incumbents = found, .limits = {.gap = {.relative = 0}}};
    Search search =
        search_lazily(task, working, [&](const Task& part) { return run_on(*engines()[seed % 3], part); });
    EXPECT_EQ(search.outcome.stop, Stop::finished);
    const std::optional<double> optimum = optimum_by_enumeration(model);
    ASSERT_EQ(found.best().has_value(), optimum.has_value());
    if (optimum) {
      EXPECT_NEAR(found.objective(), *optimum, 1e-6);
    }
    repeats += search.outcome.counts["lazy rounds"] > 1;
  }
  EXPECT_GT(repeats, 10);
}

TEST(LazyRows, AModelThatOnlyTheyBoundIsNotUnbounded) {
  Model model;
  model.add_column(-1, 0, infinity, ColumnType::integer);
  model.add_row(-infinity, Entries{{0, 2}}, 9);
  WorkingModel working(model, {{0}});
  Incumbents found(model);
  const Search search = search_lazily({.model = model, .incumbents = found}, working,
                                      [](const Task& part) { return fall_back(part, run_auto(part)); });
  EXPECT_EQ(search.outcome.stop, Stop::finished);
  EXPECT_EQ(found.objective(), -4);
}

TEST(LazyRows, TheRelaxationBringsInOnlyWhatItNeeds) {
  Model model;  // Maximise x + y under x + 2y <= 4, 2x + y <= 4, and a row that is slack everywhere.
  for (int j = 0; j < 2; ++j) model.add_column(-1, 0, 3, ColumnType::integer);
  model.add_row(-infinity, Entries{{0, 1}, {1, 1}}, 50);
  model.add_row(-infinity, Entries{{0, 1}, {1, 2}}, 4);
  model.add_row(-infinity, Entries{{0, 2}, {1, 1}}, 4);
  WorkingModel working(model, {{0, 1}});
  const Relaxation relaxation = working.relaxation({});
  using ::testing::DoubleNear;
  using ::testing::Pointwise;
  EXPECT_THAT(relaxation.x, Pointwise(DoubleNear(1e-9), {4.0 / 3, 4.0 / 3}));
  EXPECT_THAT(relaxation.duals, Pointwise(DoubleNear(1e-9), {0.0, -1.0 / 3, -1.0 / 3}));
  EXPECT_EQ(working.current()->row_count(), 2);
  const std::vector<int> binding = working.binding_rows({});
  EXPECT_EQ(std::set(binding.begin(), binding.end()), (std::set{1, 2}));
}

}  // namespace
}  // namespace dejamip
