#include "reformulate/cuts/derivation.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "reformulate/implied_bounds.hpp"
#include "reformulate/sum.hpp"

namespace dejamip::cuts {
namespace {

constexpr double widest_ratio = 1e7, largest_number = 1e11;

constexpr std::size_t most_entries = 20'000'000, most_effort = 1'000'000'000;

/// One column of a cut that is being derived.
struct Term {
  Sum combined, slack_part;  ///< Of w'A, and of max(-w, 0)'A.
  bool touched = false, from_upper = false;
};

/// Raises the entries that are too small, in the direction in which their columns leave their bounds; or
/// removes them, where that costs next to nothing. `side` holds the entries' products with those bounds
/// already.
void tidy(const Model& model, const std::vector<Term>& terms, Cut& cut, Sum& side) {
  double largest = 0;
  for (const auto& [j, value] : cut.entries)
    if (model.lower[j] < model.upper[j]) largest = std::max(largest, std::abs(value));
  const double least = largest / widest_ratio;
  for (auto& [j, value] : cut.entries) {
    const double way = terms[j].from_upper ? -1 : 1, range = model.upper[j] - model.lower[j];
    if (std::abs(value) >= least && range > 0) continue;
    const bool removable = way * value <= 0 || way * value * range <= 10 * least;
    side.add(-value, (value > 0) == (way > 0) && removable ? (way > 0 ? model.upper[j] : model.lower[j])
                                                           : (way > 0 ? model.lower[j] : model.upper[j]));
    value = removable ? 0 : way * least;
    side.add(value, way > 0 ? model.lower[j] : model.upper[j]);
  }
  std::erase_if(cut.entries, [](const Entry& entry) { return entry.value == 0; });
}

}  // namespace

double Cut::efficacy(std::span<const double> x) const {
  double squares = 0;
  for (const Entry& entry : entries) squares += entry.value * entry.value;
  return squares > 0 ? violation(x) / std::sqrt(squares) : 0;
}

double round_coefficient(double a, double fraction, bool integer) {
  const double whole = std::floor(a);
  return integer ? fraction * whole + std::min(fraction, a - whole) : std::max(a, 0.0);
}

double usable_fraction(double fraction, double combined_side) {
  return std::clamp(fraction > 0 ? fraction : combined_side - std::floor(combined_side), least_fraction,
                    most_fraction);
}

Deriver::Deriver(Model model) : model_(std::move(model)) {
  imply_bounds(model_);
  for (int i = 0; i < model_.row_count(); ++i)
    holds_free_column_.push_back(std::ranges::any_of(model_.rows[i], [&](const Entry& entry) {
      return model_.lower[entry.index] == -infinity && model_.upper[entry.index] == infinity;
    }));
}

std::optional<double> Deriver::usable(int side) const {
  if (side < 0 || row_of(side) >= model_.row_count() || holds_free_column_[row_of(side)]) return std::nullopt;
  const double rhs = sign_of(side) > 0 ? model_.row_lower[row_of(side)] : -model_.row_upper[row_of(side)];
  return std::isinf(rhs) ? std::nullopt : std::optional(rhs);
}

Cut Deriver::derive(const Multipliers& multipliers) const {
  thread_local std::vector<Term> terms;  // All zero between calls, so that a sparse cut costs little.
  terms.resize(std::max<std::size_t>(terms.size(), model_.column_count()));
  Cut cut;
  Sum combined, side;
  for (const auto& [index, weight] : multipliers.weights) {
    const std::optional<double> rhs = usable(index);
    if (!rhs || weight == 0 || !(std::abs(weight) < largest_number)) continue;
    const double slack_weight = is_equation(index) ? 0 : std::max(-weight, 0.0), sign = sign_of(index);
    combined.add(weight, *rhs);
    side.add(slack_weight, *rhs);
    for (const auto& [j, value] : model_.rows[row_of(index)]) {
      Term& term = terms[j];
      if (!std::exchange(term.touched, true)) cut.entries.push_back({j, 0});
      term.combined.add(weight, sign * value);
      term.slack_part.add(slack_weight, sign * value);
    }
  }
  for (const int j : multipliers.from_upper)
    if (j >= 0 && j < model_.column_count()) terms[j].from_upper = terms[j].touched;
  const auto origin = [&](int j) { return terms[j].from_upper ? model_.upper[j] : model_.lower[j]; };
  for (const auto& [j, value] : cut.entries) {
    terms[j].from_upper = uses_upper(j, terms[j].from_upper);
    combined.add(-terms[j].combined.value, origin(j));
    combined.error += terms[j].combined.error * std::abs(origin(j));
  }

  const double fraction = usable_fraction(multipliers.fraction, combined.value),
               scale = 1 / (fraction * (1 - fraction));
  const double rounded_side = round_coefficient(combined.at_least(), fraction, true);
  side.add(rounded_side, 1);
  side.error += 2 * epsilon * (1 + std::abs(rounded_side));
  side = {scale * side.value, scale * (side.error + epsilon * std::abs(side.value))};
  for (auto& [j, value] : cut.entries) {
    const auto& [a, slack_part, touched, from_upper] = terms[j];
    const double way = from_upper ? -1 : 1,
                 rounded = round_coefficient(way * a.value, fraction, model_.is_integer(j));
    const double error =
        2 * (a.error + slack_part.error) + 4 * epsilon * (1 + std::abs(rounded) + std::abs(slack_part.value));
    value = scale * (way * (rounded + error) + slack_part.value);
    // The entry multiplies z, but for its slack part, which multiplies the column itself.
    side.add(value, origin(j));
    side.add(-scale * slack_part.value, origin(j));
    side.error += scale * (slack_part.error + epsilon * std::abs(slack_part.value)) * std::abs(origin(j));
  }
  const std::vector<Entry> touched = cut.entries;
  tidy(model_, terms, cut, side);
  for (const Entry& entry : touched) terms[entry.index] = {};

  cut.lower = side.at_least();
  double largest = 0;
  for (const Entry& entry : cut.entries) largest = std::max(largest, std::abs(entry.value));
  if (!(std::abs(cut.lower) < largest_number && largest < largest_number && largest > 1e-9)) return {};
  std::ranges::sort(cut.entries, {}, &Entry::index);
  return cut;
}

void Deriver::append(std::span<const Multipliers> layer) {
  std::vector<Cut> cuts;
  cuts.reserve(layer.size());
  for (const Multipliers& multipliers : layer) {
    for (const Entry& weight : multipliers.weights)
      effort_ += usable(weight.index) ? model_.rows[row_of(weight.index)].size() : 0;
    entries_ +=
        cuts.emplace_back(effort_ < most_effort && entries_ < most_entries ? derive(multipliers) : Cut{})
            .entries.size();
  }
  for (const Cut& cut : cuts) {
    model_.add_row(cut.lower, cut.entries, infinity);
    holds_free_column_.push_back(false);
  }
}

}  // namespace dejamip::cuts
