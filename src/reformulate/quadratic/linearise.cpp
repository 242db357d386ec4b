#include <algorithm>

#include "reformulate/quadratic/formulation.hpp"

namespace dejamip::quadratic {
namespace {

/// The rows in which at most one binary is 1.
class Cliques {
 public:
  explicit Cliques(const Model& model) : of_column_(model.column_count()) {
    for (int i = 0; i < model.row_count(); ++i)
      if (model.row_upper[i] < 1.5 &&
          std::ranges::all_of(
              model.rows[i],
              [&](const Entry& entry) { return entry.value == 1 && model.is_binary(entry.index); }))
        for (const Entry& entry : model.rows[i]) of_column_[entry.index].push_back(i);
  }

  [[nodiscard]] bool conflict(int first, int second) const {
    return std::ranges::any_of(of_column_[first],
                               [&](int row) { return std::ranges::binary_search(of_column_[second], row); });
  }
  /// The first or the last row that holds the column, or else a number of its own.
  [[nodiscard]] int group(int column, bool last) const {
    const std::vector<int>& rows = of_column_[column];
    return rows.empty() ? -1 - column : last ? rows.back() : rows.front();
  }

 private:
  std::vector<std::vector<int>> of_column_;
};

/// The largest value of `sign` times the sum, where each clique gives one term at most.
double most_of(const Model& model, const Cliques& cliques, std::span<const Entry> terms, double sign) {
  double least = infinity;
  std::vector<std::pair<int, double>> gains;
  for (const bool last : {false, true}) {
    gains.clear();
    for (const auto& [j, value] : terms) {
      const double gain = std::max(sign * value * model.lower[j], sign * value * model.upper[j]);
      gains.emplace_back(cliques.group(j, last), model.is_binary(j) ? std::max(gain, 0.0) : gain);
    }
    std::ranges::sort(gains);
    double sum = 0;
    for (std::size_t k = 0; k < gains.size(); ++k)
      if (k + 1 == gains.size() || gains[k + 1].first != gains[k].first) sum += gains[k].second;
    least = std::min(least, sum);
  }
  return least;
}

void add_row(Model& model, double lower, std::vector<Entry> entries) {
  std::erase_if(entries, [](const Entry& entry) { return entry.value == 0; });
  model.add_row(lower, entries, infinity);
}

/// For a sum s in [least, most] and a binary b, the product is the least z with z >= least b and z >= s -
/// most (1 - b). The objective only pushes z down, so the other two of McCormick's rows are not needed. z is
/// in units of `unit`.
void add_product(Extended& extended, const Cliques& cliques, int binary, std::vector<Entry> sum) {
  double unit = 0;
  for (const Entry& entry : sum) unit = std::max(unit, std::abs(entry.value));
  if (unit == 0) return;
  for (Entry& entry : sum) entry.value /= unit;
  Model& model = extended.model;
  const double least = -most_of(model, cliques, sum, -1), most = most_of(model, cliques, sum, 1);
  const int z = extended.add_column(unit, std::min(least, 0.0), std::max(most, 0.0), {binary, sum});
  if (least != 0) add_row(model, 0, {{z, 1}, {binary, -least}});
  for (Entry& entry : sum) entry.value = -entry.value;
  sum.insert(sum.end(), {{z, 1}, {binary, -most}});
  add_row(model, -most, std::move(sum));
}

}  // namespace

Extended linearise(const Objective& objective, bool compact) {
  Extended extended{objective.base};
  const Cliques cliques(objective.base);
  std::vector<std::vector<Entry>> sums(compact ? objective.base.column_count() : 0);
  for (const auto& [binary, other, value] : objective.products) {
    if (cliques.conflict(binary, other)) continue;
    if (!compact) {
      add_product(extended, cliques, binary, {{other, value}});
    } else if (objective.base.is_binary(other)) {
      sums[binary].push_back({other, value / 2});
      sums[other].push_back({binary, value / 2});
    } else {
      sums[binary].push_back({other, value});
    }
  }
  for (int j = 0; j < sums.size(); ++j) add_product(extended, cliques, j, std::move(sums[j]));
  return extended;
}

}  // namespace dejamip::quadratic
