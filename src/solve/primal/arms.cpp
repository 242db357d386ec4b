// Each arm picks the columns to set free, and the rest keep the incumbent's values.
#include "solve/primal/arms.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "model/check.hpp"

namespace dejamip {
namespace {

/// The columns set free so far, among the candidates for being fixed.
class Selection {
 public:
  Selection(const Scene& scene, std::span<const int> candidates, double size)
      : scene_(scene), candidates_(candidates), fixed_(scene.model.column_count()) {
    for (const int j : candidates) fixed_[j] = true;
    wanted_ = std::min<int>(candidates.size(), std::max(2.0, std::ceil(size * candidates.size())));
  }

  [[nodiscard]] int wanted() const { return wanted_; }
  void set_free(int column) {
    wanted_ -= fixed_[column];
    fixed_[column] = false;
  }
  [[nodiscard]] SubMip sub_mip() const {
    SubMip result;
    for (const int j : candidates_)
      if (fixed_[j]) result.ranges.push_back({j, scene_.incumbent()[j], scene_.incumbent()[j]});
    return result;
  }

 private:
  const Scene& scene_;
  std::span<const int> candidates_;
  std::vector<bool> fixed_;
  int wanted_;
};

std::size_t below(Scene& scene, std::size_t count) { return scene.random() % count; }

/// Draws without replacement, in proportion to `weight`: each column waits an exponential time at that rate.
SubMip draw(Scene& scene, std::span<const int> candidates, double size, const auto& weight) {
  Selection selection(scene, candidates, size);
  std::vector<std::pair<double, int>> waits;
  waits.reserve(candidates.size());
  std::exponential_distribution wait;
  for (const int j : candidates) waits.emplace_back(wait(scene.random) / weight(j), j);
  const std::span first = std::span(waits).first(selection.wanted());
  std::ranges::nth_element(waits, waits.begin() + first.size());
  for (const auto& [time, j] : first) selection.set_free(j);
  return selection.sub_mip();
}

/// Grows a connected piece of the matrix from a random column, by way of short and tight rows for choice.
SubMip grow(Scene& scene, std::span<const int> candidates, double size) {
  const Model& model = scene.model;
  Selection selection(scene, candidates, size);
  std::vector<bool> reached(model.column_count());
  std::vector<bool> listed(model.row_count());
  std::vector<int> frontier;
  const auto reach = [&](int j) {
    if (reached[j] || model.lower[j] == model.upper[j]) return;
    reached[j] = true;
    selection.set_free(j);
    for (const auto& [i, value] : scene.columns[j]) {
      if (!listed[i]) frontier.push_back(i);
      listed[i] = true;
    }
  };
  const auto remoteness = [&](int i) {
    const double activity = dot(model.rows[i], scene.incumbent());
    const double slack = std::min(activity - model.row_lower[i], model.row_upper[i] - activity);
    return model.rows[i].size() * (slack > feasibility_tolerance ? 4 : 1);
  };
  // Taking the oldest rows makes a ball, and taking any makes a thread through the model.
  const std::size_t window = below(scene, 2) == 0 ? 8 : model.row_count();
  for (std::size_t done = 0; selection.wanted() > 0;) {
    if (done == frontier.size()) {
      reach(candidates[below(scene, candidates.size())]);
      continue;
    }
    const std::size_t choices = std::min(window, frontier.size() - done);
    int &one = frontier[done + below(scene, choices)], &other = frontier[done + below(scene, choices)];
    std::swap(frontier[done], remoteness(one) <= remoteness(other) ? one : other);
    const std::span<const Entry> row = model.rows[frontier[done++]];
    const std::size_t start = below(scene, row.size());
    for (std::size_t k = 0; k < row.size() && selection.wanted() > 0; ++k)
      reach(row[(start + k) % row.size()].index);
  }
  return selection.sub_mip();
}

SubMip random_columns(Scene& scene, double size) {
  return draw(scene, scene.open_integers, size, [](int) { return 1.0; });
}

/// Whole rows, short ones for choice, so that each choice that a row stands for can be made anew.
SubMip random_rows(Scene& scene, double size) {
  Selection selection(scene, scene.open_integers, size);
  while (selection.wanted() > 0) {
    const int j = scene.open_integers[below(scene, scene.open_integers.size())];
    selection.set_free(j);
    if (scene.columns[j].empty()) continue;
    const auto any_row = [&] {
      return scene.model.rows[scene.columns[j][below(scene, scene.columns[j].size())].index];
    };
    const std::span<const Entry> one = any_row(), other = any_row();
    for (const Entry& entry : one.size() <= other.size() ? one : other)
      if (selection.wanted() > 0) selection.set_free(entry.index);
  }
  return selection.sub_mip();
}

/// Runs of adjacent columns, which in most files belong to one unit, person or period.
SubMip segments(Scene& scene, double size) {
  const std::vector<int>& integers = scene.open_integers;
  Selection selection(scene, integers, size);
  const std::size_t length = 1 + selection.wanted() / (1 + below(scene, 6));
  while (selection.wanted() > 0) {
    const std::size_t start = below(scene, integers.size());
    for (std::size_t k = 0; k < length && selection.wanted() > 0; ++k)
      selection.set_free(integers[(start + k) % integers.size()]);
  }
  return selection.sub_mip();
}

/// Destroy and repair: only these are ever fixed, so any column that is not in use may come in.
std::vector<int> integers_in_use(const Scene& scene) {
  std::vector<int> used;
  std::ranges::copy_if(scene.open_integers, std::back_inserter(used),
                       [&](int j) { return scene.incumbent()[j] != scene.model.lower[j]; });
  return used;
}

/// Frees the columns where `other` differs from the incumbent first.
SubMip towards(Scene& scene, double size, std::span<const double> other) {
  return draw(scene, scene.open_integers, size,
              [&](int j) { return 0.002 + std::min(1.0, std::abs(other[j] - scene.incumbent()[j])); });
}

/// As RINS, and then the columns whose reduced costs are least.
SubMip cheap_columns(Scene& scene, double size) {
  const Relaxation& lp = scene.relaxation;
  double mean = 1e-9;
  for (const int j : scene.open_integers) mean += std::abs(lp.reduced_costs[j]) / scene.open_integers.size();
  return draw(scene, scene.open_integers, size, [&](int j) {
    const double price =
        std::abs(lp.x[j] - scene.incumbent()[j]) > 0.1 ? 0 : std::abs(lp.reduced_costs[j]) / mean;
    return 1 / std::pow(0.1 + price, 3);
  });
}

/// Fischetti and Lodi 2003: nothing is fixed, but few binaries may change.
SubMip local_branching(Scene& scene, double size) {
  SubMip ball;
  for (const int j : scene.open_integers)
    if (scene.model.is_binary(j)) ball.centre.push_back({j, scene.incumbent()[j]});
  ball.radius = static_cast<int>(4 + size * size * ball.centre.size() / 4);
  return ball;
}

SubMip connected(Scene& scene, double size) { return grow(scene, scene.open_integers, size); }
SubMip rins(Scene& scene, double size) { return towards(scene, size, scene.relaxation.x); }

using Needs = Arm::Needs;

constexpr std::array<Arm, 16> all_arms{{
    {"connected", Needs::nothing, connected},
    {"connected, by a peer", Needs::nothing, connected, true},
    {"connected, all else fixed", Needs::continuous_columns,
     [](Scene& scene, double size) { return grow(scene, scene.open_columns, size); }},
    {"connected in use", Needs::nothing,
     [](Scene& scene, double size) { return grow(scene, integers_in_use(scene), size); }},
    {"random in use", Needs::nothing,
     [](Scene& scene, double size) {
       return draw(scene, integers_in_use(scene), size, [](int) { return 1.0; });
     }},
    {"random", Needs::nothing, random_columns},
    {"rows", Needs::nothing, random_rows},
    {"segments", Needs::nothing, segments},
    {"rins", Needs::relaxation, rins},
    {"rins, by a peer", Needs::relaxation, rins, true},
    {"reduced costs", Needs::relaxation, cheap_columns},
    {"crossover", Needs::solutions,
     [](Scene& scene, double size) {
       return towards(scene, size, scene.solutions[1 + below(scene, scene.solutions.size() - 1)]);
     }},
    {"dive", Needs::dive, [](Scene& scene, double size) { return towards(scene, size, scene.expected); }},
    {"network", Needs::network,
     [](Scene& scene, double size) {
       return draw(scene, scene.open_integers, size, [&](int j) { return scene.changes[j] + 0.001; });
     }},
    {local_branching_arm, Needs::binaries, local_branching},
    {"local search", Needs::plain_model, nullptr},
}};

}  // namespace

Scene::Scene(const Model& model, unsigned seed)
    : model(model), columns(model.rows.transposed(model.column_count())), random(seed) {
  for (int j = 0; j < model.column_count(); ++j) {
    if (model.lower[j] >= model.upper[j]) continue;
    open_columns.push_back(j);
    if (model.is_integer(j)) open_integers.push_back(j);
  }
}

std::span<const Arm> arms() { return all_arms; }

}  // namespace dejamip
