// network_benchmark COLUMNS ROWS EDGES WIDTH: times one round on a random graph, and prints seconds as JSON.
#include <algorithm>
#include <chrono>
#include <ctime>
#include <functional>
#include <iostream>
#include <random>

#include "fit/first_network.hpp"
#include "fit/student.hpp"

namespace dejamip::nn {
namespace {

using Clock = double (*)();

double processor_clock() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }
double wall_clock() {
  return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

double seconds(const std::function<void()>& work, Clock now = processor_clock) {
  const double start = now();
  work();
  return now() - start;
}

/// The least of at least five runs and half a second.
double best_seconds(const std::function<void()>& work, Clock now = processor_clock) {
  std::vector<double> runs;
  for (double total = 0; total < 0.5 || runs.size() < 5;) total += runs.emplace_back(seconds(work, now));
  return std::ranges::min(runs);
}

Lesson random_lesson(int columns, int rows, int edges, int width) {
  std::mt19937 random(0);
  const auto draw = [&] { return std::uniform_real_distribution<float>()(random); };
  const Shape shape{19, 5, 1, width};
  Graph graph{Matrix(columns, shape.column_features), Matrix(rows, shape.row_features)};
  for (std::int64_t row = 1; row <= rows; ++row) graph.by_row.start.push_back(row * edges / rows);
  for (int edge = 0; edge < edges; ++edge) {
    graph.by_row.target.push_back(random() % columns);
    graph.by_row.value.push_back(draw());
  }
  graph.by_column = graph.by_row.transposed(columns);
  Matrix targets(columns, 1), weights(columns, 1);
  for (Matrix* matrix : {&graph.columns, &graph.rows, &targets, &weights})
    std::ranges::generate(matrix->values, draw);
  return {shape, {{std::make_shared<Graph>(std::move(graph)), targets, weights}}};
}

double time_step(const Network& network, const Lesson& lesson, Device device) {
  Student student(network, lesson, device);
  if (device == Device::cpu) return best_seconds([&] { student.learn(0, 1e-3); });
  constexpr int steps = 50;
  const auto learn_and_wait = [&] {
    for (int step = 0; step < steps; ++step) student.learn(0, 1e-3);
    std::ignore = student.network();
  };
  return best_seconds(learn_and_wait, wall_clock) / steps;
}

void report(const Lesson& lesson) {
  const Network network = first_network(lesson);
  const Graph& graph = *lesson.examples[0].graph;
  const auto forward = [&] { std::ignore = predict(network, graph); };
  std::cout << R"({"first forward": )" << seconds(forward) << R"(, "forward": )" << best_seconds(forward)
            << R"(, "estimated step": )" << step_seconds(lesson.shape, graph) << R"(, "step": )"
            << time_step(network, lesson, Device::cpu);
  if (best_device() == Device::cuda)
    std::cout << R"(, "CUDA step": )" << time_step(network, lesson, Device::cuda);
  std::cout << "}\n";
}

}  // namespace
}  // namespace dejamip::nn

int main(int count, char** arguments) try {
  if (count != 5) throw std::invalid_argument("usage: network_benchmark COLUMNS ROWS EDGES WIDTH");
  const auto size = [&](int index) { return std::max(1, std::stoi(arguments[index])); };
  dejamip::nn::report(dejamip::nn::random_lesson(size(1), size(2), size(3), size(4)));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
