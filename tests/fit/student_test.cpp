#include "fit/student.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <random>
#include <sstream>

#include "fit/admm.hpp"
#include "fit/teach.hpp"
#include "nn/scorer.hpp"
#include "nn/wire.hpp"
#include "nn_support/naive.hpp"
#include "nn_support/samples.hpp"

namespace dejamip::nn {
namespace {

/// Soft targets and uneven weights. Some columns have no label.
Lesson lesson_on(const Shape& shape, const Graph& graph, const std::vector<float>& coverages) {
  std::mt19937 random(7);
  Matrix targets(graph.columns.rows, shape.outputs - static_cast<int>(coverages.size())), weights = targets;
  for (float& target : targets.values) target = (random() % 5) / 4.0F;
  for (float& weight : weights.values) weight = random() % 3;
  return {shape, {{std::make_shared<Graph>(graph), targets, weights}}, coverages};
}

class OnDevice : public testing::TestWithParam<Device> {};

TEST_P(OnDevice, BothBackendsAgreeWithTheFormulas) {
  for (const Shape shape : {Shape{19, 5, 3, 64}, {3, 0, 4, 21, 2}, {4, 2, 3, 16, 0}})
    for (const auto& [columns, rows] : {std::pair{shape.width == 21 ? 10'000 : 203, 101}, {9, 0}}) {
      SCOPED_TRACE(testing::Message() << shape.width << " wide, " << rows << " rows");
      const Graph graph = random_graph(shape, columns, rows, 5, 1, true);
      const Network network = scrambled_network(shape, 2);
      const Lesson lesson = lesson_on(shape, graph, {0.3, 0.9});
      const Student student(network, lesson, GetParam());
      const Table expected = naive_logits(network, graph);
      EXPECT_LT(largest_error(student.predict(0), expected), 2e-5);
      EXPECT_LT(largest_error(predict(network, graph), expected), 2e-5);
      const double loss = naive_loss(network, lesson.examples[0], lesson.coverages);
      EXPECT_NEAR(student.loss(0), loss, 1e-4 * loss);
      EXPECT_TRUE(student.network() == network);
    }
}

TEST_P(OnDevice, GradientsMatchFiniteDifferences) {
  std::mt19937 random(3);
  for (const auto& [shape, columns, rows] :
       {std::tuple{Shape{5, 3, 4, 19, 2}, 107, 99}, {{5, 3, 4, 96}, 11, 5}, {{5, 3, 4, 16}, 11, 0}}) {
    const Network network = scrambled_network(shape, 4);
    const Lesson lesson = lesson_on(shape, random_graph(shape, columns, rows, 3, 5, true), {0.1, 0.9});
    const Weights gradient = Student(network, lesson, GetParam()).gradient(0);
    ASSERT_EQ(gradient.size(), 12 + 18 * shape.rounds);
    for (const auto& [name, slopes] : gradient) {
      // Along a random direction through the whole matrix, as far as floats really move.
      Network ahead = network, behind = network;
      double predicted = 0, size = 0;
      for (int k = 0; k < slopes.values.size(); ++k) {
        const float step = random() % 2 == 0 ? 2e-7F : -2e-7F;
        const double move =
            (ahead.weights[name].values[k] += step) - (behind.weights[name].values[k] -= step);
        predicted += move * slopes.values[k];
        size = std::hypot(size, move * slopes.values[k]);
      }
      const double change = naive_loss(ahead, lesson.examples[0], lesson.coverages) -
                            naive_loss(behind, lesson.examples[0], lesson.coverages);
      EXPECT_NEAR(predicted, change, 1e-3 * size + 1e-14) << name << ", width " << shape.width;
      EXPECT_TRUE(size > 0 || rows == 0) << name;
    }
  }
}

TEST_P(OnDevice, AFitGoesOnFromAnEarlierNetworkAndKeepsItsPrenorm) {
  const Example unseen = neighbour_example(99);
  Lesson later = neighbour_lesson(3, 6);
  const double from_nothing = accuracy(teach(later, GetParam()), unseen);
  later.start = teach(neighbour_lesson(12, 150), GetParam());
  std::stringstream wire;
  send(wire, later);
  const Network network = teach(receive_lesson(wire), GetParam());
  EXPECT_GT(accuracy(network, unseen), std::max(0.9, from_nothing));
  for (const auto& [name, matrix] : network.weights)
    EXPECT_EQ(matrix == later.start->weights.at(name), name.starts_with("prenorm.")) << name;
}

TEST_P(OnDevice, AFeatureThatNeverVariedHasNoEffect) {
  Lesson lesson = neighbour_lesson(2, 10);
  lesson.examples[1].weights = Matrix(300, 1);  // An example without labels is passed over.
  const Network network = teach(lesson, GetParam());
  Graph graph = *lesson.examples[0].graph;
  const Matrix before = predict(network, graph);
  graph.columns(0, 2) = -5;
  EXPECT_TRUE(predict(network, graph) == before);
}

TEST_P(OnDevice, NoiseIsNotLearnedByHeart) {
  const Shape shape{8, 3, 1, 32};
  const auto noise = [&](unsigned seed) {
    Example example{std::make_shared<Graph>(random_graph(shape, 40, 30, 6, seed)), Matrix(40, 1),
                    Matrix(40, 1)};
    std::mt19937 random(~seed);
    for (float& target : example.targets.values) target = random() % 2;
    example.weights.values.assign(40, 1);
    return example;
  };
  Lesson lesson{.shape = shape, .steps = 400};
  for (unsigned seed = 0; seed < 12; ++seed) lesson.examples.push_back(noise(seed));
  // The least is log 2. With no examples kept aside, it is about 1.6.
  EXPECT_LT(naive_loss(teach(lesson, GetParam()), noise(99), {}), 1.2);
}

TEST_P(OnDevice, BothBackendsScoreChoicesAsTheFormulasDo) {
  for (const Shape shape :
       {Shape{.scorer = {7, 16, 1, 3}}, {5, 3, 76, 16, 1, {7, 19, 2, 3}}, {5, 3, 3, 16}}) {
    const Graph features = random_graph({7}, 9, 0, 0, 2);
    Example example{.targets = {9, 3},
                    .weights = {9, 3},
                    .choices = {{0, 4, 5, 9}, {3, 1, 4, 10, 5, 9, 2, 6, 3}, features.columns}};
    if (shape.has_graph()) example.graph = std::make_shared<Graph>(random_graph(shape, 11, 5, 3, 1));
    const std::array<float, 9> shares{0.1, 0.2, 0.3, 0.4, 1, 0, 0.5, 0.5, 0};
    for (int k = 0; k < 9; ++k) {
      std::ranges::copy(std::array{shares[k], k / 9.0F, 1.0F}, example.targets.row(k).begin());
      std::ranges::copy(std::array{k < 4 ? 1.0F : 3.0F, 1.0F * (k % 3), 0.5F},
                        example.weights.row(k).begin());
    }
    std::stringstream wire;
    send(wire, Lesson{shape, {example}});
    const Lesson lesson = receive_lesson(wire);
    check(lesson);
    const Network network = scrambled_network(shape, 2);
    const Student student(network, lesson, GetParam());
    const Table expected = naive_scores(network, example);
    EXPECT_LT(largest_error(student.predict(0), expected), 2e-5);
    EXPECT_NEAR(student.loss(0), naive_choice_loss(network, example), 1e-4);
    if (!shape.has_scorer()) continue;
    Scorer scorer(std::make_shared<Network>(network));
    if (shape.has_graph()) scorer.embed(*example.graph);
    Matrix scores(9, 3);
    std::copy_n(scorer.score(features.columns.values.data(), example.choices.column), 27,
                scores.values.begin());
    EXPECT_LT(largest_error(scores, expected), 2e-5);
  }
}

/// Minimise 2a + 3b + 7c over a + b + c >= 1.75 and the unit box. The optimum has a = 1 and b = 0.75, and the
/// row's dual is 3. With b = 0, c takes its place for 4 more a unit; with b = 1, a gives way for 1 more.
TEST_P(OnDevice, AdmmConvergesToTheChildrensGainsOnWideAndTallMatrices) {
  for (const int slack_rows : {0, 40}) {
    ParentLp lp{{{0, 3}, {2, 0, 1}, {1, 1, 1}}, {3}, {0}, {1e30F}, {1}, {0.75}};
    const auto add = [&](float price, float lower, float upper) {
      lp.price.push_back(price);
      lp.lower.push_back(lower);
      lp.upper.push_back(upper);
    };
    for (int row = 0; row < slack_rows; ++row) {  // Most are empty, which makes the matrix sparse.
      if (row == 0) lp.rows = {{0, 3}, {2, 0, 1, 0}, {1, 1, 1, 5}};
      lp.rows.start.push_back(4);
      add(0, -9, 9);
    }
    add(-1, -1, 0);
    add(0, -0.75, 0.25);
    add(4, 0, 1);
    std::stringstream wire;
    send(wire, AdmmRequest{{lp}, 400});
    const Matrix gains = estimate_gains(receive_admm_request(wire), GetParam()).gains.at(0);
    EXPECT_LT(largest_error(gains, {{3, 0.25}}), 1e-3);
    lp.candidates = {3};
    EXPECT_THROW(static_cast<void>(estimate_gains({{lp}}, GetParam())), std::invalid_argument);
  }
}

std::vector<Device> devices() {
  return best_device() == Device::cuda ? std::vector{Device::cpu, Device::cuda} : std::vector{Device::cpu};
}

INSTANTIATE_TEST_SUITE_P(Fit, OnDevice, testing::ValuesIn(devices()),
                         [](const auto& test) { return test.param == Device::cuda ? "cuda" : "cpu"; });

}  // namespace
}  // namespace dejamip::nn
