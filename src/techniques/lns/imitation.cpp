#include "techniques/lns/imitation.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <ranges>

#include "features/graph.hpp"
#include "policy/reading.hpp"
#include "train/pool.hpp"
#include "train/studies.hpp"

namespace dejamip::lns {
namespace {

constexpr std::size_t seen_solutions = 3, moves_per_pool = 5;
constexpr std::string_view move_prefix = "local branching move ";
constexpr int more_features = seen_solutions + 2;
/// Of the integer columns.
constexpr double radius_share = 0.05, least_radius = 10;

int distance(const Pooled& a, const Pooled& b) {
  return std::inner_product(a.integers.begin(), a.integers.end(), b.integers.begin(), 0, std::plus{},
                            std::not_equal_to{});
}

/// `latest` begins with the incumbent, and goes back in time.
nn::Graph graph_around(const Model& model, const Relaxation& relaxation, std::span<const Pooled> latest) {
  nn::Graph graph = graph_of(model, relaxation, more_features, 0);
  for (int j = 0, integer = 0; j < model.column_count(); ++j) {
    if (!model.is_integer(j)) continue;
    const std::span<float> features = graph.columns.row(j).subspan(own_column_features);
    const float value = latest[0].integers[integer];
    features[0] = level(model, j, value);
    features[1] = value != model.lower[j];
    features[2] = relaxation.known() ? tamed(std::abs(value - relaxation.x[j])) : 0;
    for (std::size_t age = 1; age < std::min(latest.size(), seen_solutions); ++age)
      features[2 + age] = latest[age].integers[integer] != value;
    ++integer;
  }
  return graph;
}

nn::Example example_of(const Model& model, const Relaxation& relaxation, std::span<const Pooled> latest,
                       const Pooled& next) {
  nn::Example example{std::make_shared<nn::Graph>(graph_around(model, relaxation, latest)),
                      {model.column_count(), 1},
                      {model.column_count(), 1}};
  for (int j = 0, integer = 0; j < model.column_count(); ++j) {
    if (!model.is_integer(j)) continue;
    example.targets(j, 0) = next.integers[integer] != latest[0].integers[integer];
    example.weights(j, 0) = model.lower[j] < model.upper[j];
    ++integer;
  }
  return example;
}

}  // namespace

nn::Lesson lesson_for(const Model& model) {
  return {.shape = shape_for(model, own_column_features + more_features, own_row_features, 1)};
}

std::optional<std::size_t> expert_move(std::span<const Pooled> pool, std::size_t from) {
  const double radius = std::max(least_radius, radius_share * pool[from].integers.size());
  std::optional<std::size_t> move;
  double least = infinity;
  for (std::size_t to = 0; pool[to].objective < pool[from].objective && least > radius; ++to)
    if (const int apart = distance(pool[from], pool[to]); apart < least) {
      least = apart;
      move = to;
    }
  return move;
}

void note_demonstration(const Model& model, std::span<const std::vector<double>> solutions, Part& note) {
  if (note.tensors.size() == moves_per_pool) return;
  const std::vector<Pooled> latest = pooled_forms(model, solutions, 1 + seen_solutions);
  Tensor move{{latest.size(), latest[0].integers.size()}};
  for (const Pooled& solution : latest)
    move.values.insert(move.values.end(), solution.integers.begin(), solution.integers.end());
  note.tensors[std::string(move_prefix) + std::to_string(note.tensors.size())] = std::move(move);
}

void teach(const Model& model, std::span<const Pooled> pool, std::span<const Part> notes,
           const Relaxation& relaxation, nn::Lesson& lesson) {
  std::size_t moves = 0;
  for (const Part& note : notes | std::views::reverse)
    for (const auto& [name, move] : note.tensors) {
      if (!name.starts_with(move_prefix) || moves == 2 * moves_per_pool) continue;
      std::vector<Pooled> latest;
      for (auto row = move.values.begin(); row != move.values.end(); row += move.shape[1])
        latest.push_back({0, {row, row + move.shape[1]}});
      lesson.examples.push_back(example_of(model, relaxation, std::span(latest).subspan(1), latest[0]));
      ++moves;
    }
  // Most of a search is spent near the best solution, so the starts thin out away from it.
  for (std::size_t from = 1; from < pool.size() && moves < moves_per_pool; from += 1 + moves / 2)
    if (const std::optional<std::size_t> to = expert_move(pool, from)) {
      lesson.examples.push_back(example_of(model, relaxation, pool.subspan(from), pool[*to]));
      ++moves;
    }
}

decltype(Improvement::predict) predictor(const Model& model, nn::Network network) {
  const nn::Shape shape = network.shape, wanted = lesson_for(model).shape;
  require_readable(shape.column_features == wanted.column_features &&
                   shape.row_features == wanted.row_features);
  return [&model, weights = std::make_shared<nn::Network>(std::move(network))](
             const Relaxation& relaxation, std::span<const std::vector<double>> solutions) {
    const std::vector<Pooled> latest = pooled_forms(model, solutions, seen_solutions);
    const nn::Matrix logits = nn::predict(*weights, graph_around(model, relaxation, latest));
    std::vector<double> chances(model.column_count());
    for (int j = 0; j < chances.size(); ++j) chances[j] = chance(logits(j, 0));
    return chances;
  };
}

}  // namespace dejamip::lns
