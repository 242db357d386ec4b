#include "fit/student.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <sstream>

#include "fit/teach.hpp"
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

std::vector<Device> devices() {
  return best_device() == Device::cuda ? std::vector{Device::cpu, Device::cuda} : std::vector{Device::cpu};
}

INSTANTIATE_TEST_SUITE_P(Fit, OnDevice, testing::ValuesIn(devices()),
                         [](const auto& test) { return test.param == Device::cuda ? "cuda" : "cpu"; });

}  // namespace
}  // namespace dejamip::nn
