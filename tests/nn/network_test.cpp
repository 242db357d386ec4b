#include <gmock/gmock.h>
#include <hwy/targets.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <csignal>

#include "nn/fitter.hpp"
#include "nn/stored.hpp"
#include "nn_support/naive.hpp"
#include "nn_support/samples.hpp"

namespace dejamip::nn {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;

constexpr Shape small{5, 3, 2, 16};

void expect_naive_logits(const Shape& shape, const Graph& graph) {
  const Network network = scrambled_network(shape, 1);
  const Table expected = naive_logits(network, graph);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    EXPECT_LT(largest_error(predict(network, graph), expected), 2e-5) << hwy::TargetName(target);
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Predict, AgreesWithTheFormulasOnEveryInstructionSet) {
  for (const Shape shape : {small, {19, 5, 1, 64}, {33, 0, 17, 32, 2}, {1, 1, 3, 117}, {4, 2, 1, 5, 0}}) {
    SCOPED_TRACE(shape.width);
    expect_naive_logits(shape, random_graph(shape, 203, 101, 6, 2));
  }
}

TEST(Predict, TakesAnyDegreeAndEmptySides) {
  expect_naive_logits(small, random_graph(small, 10'000, 50, 3, 3, true));
  expect_naive_logits(small, random_graph(small, 7, 4, 0, 4));
  expect_naive_logits(small, random_graph(small, 0, 4, 0, 5));
  Graph without_rows = random_graph(small, 7, 0, 0, 6);
  without_rows.rows = {};
  expect_naive_logits(small, without_rows);
}

TEST(Predict, StaysFiniteWhenWeightsOverflow) {
  Network network = random_network(small, 1);
  for (auto& [name, matrix] : network.weights)
    for (float& weight : matrix.values) weight *= 1e30F;
  for (const float logit : predict(network, random_graph(small, 20, 9, 4, 1)).values)
    EXPECT_TRUE(std::isfinite(logit));
}

TEST(Predict, LeavesTheCallersArithmeticAsItWas) {
  std::ignore = predict(random_network(small, 1), random_graph(small, 3, 2, 2, 1));
  const volatile double tiny = std::numeric_limits<double>::min();
  EXPECT_EQ(tiny / 4 * 4, tiny);
}

TEST(Predict, RefusesAGraphThatDoesNotFit) {
  const Network network = random_network(small, 1);
  EXPECT_THROW(std::ignore = predict(network, random_graph({6, 3}, 9, 4, 2, 1)), std::invalid_argument);
  Graph one_way = random_graph(small, 9, 4, 2, 1);
  one_way.by_column = {};
  EXPECT_THROW(std::ignore = predict(network, one_way), std::invalid_argument);
}

TEST(StoredNetwork, ComesBackFromAPolicyFileAndReplacesAnEarlierOne) {
  Part part{.name = "diving", .tensors = {{"other", {{1}, {2}}}}};
  EXPECT_FALSE(load(part));
  store(random_network({5, 3, 2, 16, 3}, 1), part);
  const Network network = scrambled_network(small, 2);
  store(network, part);
  EXPECT_TRUE(load(Policy::decode(Policy{{part}}.encode(), "test").parts.at(0)) == network);
  EXPECT_TRUE(part.tensors.contains("other"));
}

TEST(StoredNetwork, IsRefusedWhenDamaged) {
  using Tensors = std::map<std::string, Tensor>;
  const std::vector<void (*)(Tensors&)> damages{
      [](Tensors& all) { all.erase("network.shape"); },
      [](Tensors& all) { all.erase("network.head.bias"); },
      [](Tensors& all) { all["network.extra"] = {{1, 1}, {0}}; },
      [](Tensors& all) { all["network.shape"].values.pop_back(); },
      [](Tensors& all) { all["network.shape"].values[3] = 32; },
      [](Tensors& all) { all["network.shape"].values[3] = 16.5; },
      [](Tensors& all) { all["network.shape"].values[3] = NAN; },
      [](Tensors& all) { all["network.shape"].values[4] = 1e8; },
      [](Tensors& all) { all["network.head.weight"].shape = {256}; },
      [](Tensors& all) { all["network.head.weight"].shape = {32, 8}; },
      [](Tensors& all) { all["network.head.weight"].values.pop_back(); },
      [](Tensors& all) { all["network.head.weight"].values[7] = NAN; },
      [](Tensors& all) { all["network.head.weight"].values[7] = 1e300; }};
  for (const auto& damage : damages) {
    Part part{.name = "diving"};
    store(random_network(small, 1), part);
    damage(part.tensors);
    EXPECT_THAT([&] { std::ignore = load(part); }, ThrowsMessage<InputError>(HasSubstr("diving")))
        << &damage - damages.data();
  }
}

TEST(Fit, LearnsFromNeighboursReachesItsCoveragesAndRepeats) {
  Lesson lesson = neighbour_lesson(12, 200);
  lesson.examples.push_back(lesson.examples[3]);  // One graph serves two examples.
  const Network network = fit(lesson, Deadline());
  EXPECT_TRUE(fit(lesson, Deadline()) == network);
  const Example unseen = neighbour_example(99);
  EXPECT_GT(accuracy(network, unseen), 0.93);  // From a column's own features, 0.67.

  const Matrix logits = predict(network, *unseen.graph);
  for (int head = 0; head < 2; ++head) {
    double accepted = 0, tossed = 0;
    for (int column = 0; column < logits.rows; ++column) {
      const double share = 1 / (1 + std::exp(-logits(column, 1 + head))) / logits.rows;
      accepted += share;
      tossed += share * unseen.graph->columns(column, 1);
    }
    EXPECT_GT(accepted, lesson.coverages[head] - 0.05);
    EXPECT_LT(tossed, head == 0 ? 0.02 : 0.28) << "the columns that cannot be told are the ones to decline";
  }
}

TEST(Fit, NamesTheCauseOfAFailure) {
  const Lesson lesson = neighbour_lesson(1, 1'000'000'000);
  const auto fails_with = [&](const Deadline& interrupt, const std::filesystem::path& program,
                              const char* cause) {
    EXPECT_THAT([&] { std::ignore = fit(lesson, interrupt, program); },
                ThrowsMessage<std::runtime_error>(HasSubstr(cause)));
  };
  fails_with(Deadline(), "/nowhere/dejamip-fit", "/nowhere/dejamip-fit: No such file");
  fails_with(Deadline(), "/bin/false", "exit code 1");
  fails_with(Deadline(), "/bin/true", "gave no answer");
  fails_with(Deadline(0.05), fit_program(), "interrupted");
  EXPECT_EQ(waitpid(-1, nullptr, WNOHANG), -1) << "a child is left";
}

TEST(Fit, EndsWithItsParent) {
  const Lesson lesson = neighbour_lesson(1, 1'000'000'000);
  ASSERT_EQ(prctl(PR_SET_CHILD_SUBREAPER, 1), 0);  // The orphan becomes our child.
  const pid_t parent = fork();
  if (parent == 0) {
    std::signal(SIGALRM, SIG_DFL);
    alarm(1);
    std::ignore = fit(lesson, Deadline());
    _exit(0);
  }
  ASSERT_EQ(waitpid(parent, nullptr, 0), parent);
  int status = 0;
  alarm(60);
  EXPECT_GT(wait(&status), 0);
  alarm(0);
  EXPECT_NE(status, 0);
  prctl(PR_SET_CHILD_SUBREAPER, 0);
}

TEST(Fit, RefusesAFaultyLesson) {
  const std::vector<std::pair<const char*, void (*)(Lesson&)>> faults{
      {"no output", [](Lesson& lesson) { lesson.coverages.push_back(0.1); }},
      {"coverage", [](Lesson& lesson) { lesson.coverages[0] = 50; }},
      {"another shape", [](Lesson& lesson) { lesson.start = random_network(small, 1); }},
      {"labels do not fit", [](Lesson& lesson) { lesson.examples[0].targets = Matrix(300, 2); }},
      {"target", [](Lesson& lesson) { lesson.examples[0].targets(5, 0) = NAN; }},
      {"weight", [](Lesson& lesson) { lesson.examples[0].weights(5, 0) = -1; }},
      {"no example has a label", [](Lesson& lesson) { lesson.examples[0].weights = Matrix(300, 1); }},
      {"not finite",
       [](Lesson& lesson) { const_cast<Graph&>(*lesson.examples[0].graph).rows(1, 1) = INFINITY; }},
      {"leads out",
       [](Lesson& lesson) { const_cast<Graph&>(*lesson.examples[0].graph).by_row.target[0] = 300; }}};
  for (const auto& [cause, damage] : faults) {
    Lesson lesson = neighbour_lesson(1, 1);
    damage(lesson);
    EXPECT_THAT([&] { std::ignore = fit(lesson, Deadline()); },
                ThrowsMessage<std::invalid_argument>(HasSubstr(cause)));
  }
}

}  // namespace
}  // namespace dejamip::nn
