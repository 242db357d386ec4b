// Lifted cover inequalities, in the lifting order of Gu, Nemhauser and Savelsbergh (1998).
#include "engines/native/cuts/knapsack.hpp"

namespace dejamip::native::cuts {
namespace {

constexpr std::size_t largest_table = 400;

}  // namespace

bool CoverLifter::classify(Knapsack& knapsack) {
  ones_.clear();
  fractional_.clear();
  zeros_.clear();
  double relaxed = 0, magnitude = 0;
  for (auto* terms : {&knapsack.continuous, &knapsack.integers}) {
    for (Term& term : *terms) {
      term.in_cut = 0;
      if (terms == &knapsack.continuous || term.range != 1) {
        if (term.coefficient < 0) relaxed -= term.coefficient * term.range;
        if (relaxed == infinity) return false;
        continue;
      }
      if (term.coefficient < 0) knapsack.complement(term);
      magnitude += term.coefficient;
      if (term.value > 1 - tolerance) relaxed -= term.coefficient;
      (term.value > 1 - tolerance ? ones_ : term.value > tolerance ? fractional_ : zeros_).push_back(&term);
    }
  }
  room_ = knapsack.capacity + relaxed + 1e-9 * magnitude;
  return room_ >= 0;
}

int CoverLifter::choose_cover() {
  std::ranges::sort(fractional_, [](const Term* a, const Term* b) {
    return std::pair(a->value, a->coefficient) > std::pair(b->value, b->coefficient);
  });
  int size = 0;
  double excess = -room_;
  while (excess <= 0 && size < fractional_.size()) excess += fractional_[size++]->coefficient;
  if (excess <= 0) return 0;
  for (int k = size - 1; k >= 0; --k) {
    if (fractional_[k]->coefficient >= excess) continue;
    excess -= fractional_[k]->coefficient;
    std::rotate(fractional_.begin() + k, fractional_.begin() + k + 1, fractional_.begin() + size);
    --size;
  }
  return size;
}

int CoverLifter::best_profit(double capacity) const {
  return std::max(
      0, static_cast<int>(std::ranges::upper_bound(least_weight_, capacity) - least_weight_.begin()) - 1);
}

void CoverLifter::include(Term& term, int profit, std::size_t table_limit) {
  term.in_cut = profit;
  if (profit == 0) return;
  least_weight_.resize(std::min(least_weight_.size() + profit, table_limit), infinity);
  for (int p = static_cast<int>(least_weight_.size()) - 1; p > 0; --p)
    least_weight_[p] = std::min(least_weight_[p], least_weight_[std::max(0, p - profit)] + term.coefficient);
}

std::optional<double> CoverLifter::separate(Knapsack& knapsack, double& operations) {
  if (!classify(knapsack)) return std::nullopt;
  const int size = choose_cover();
  if (size == 0) return std::nullopt;
  least_weight_.assign(1, 0);
  int upper = 0;
  double activity = 0;
  // Down-lifting needs the whole table, so a cut whose table outgrows the limit is given up.
  const auto lift = [&](Term& term, int profit) {
    include(term, profit, largest_table);
    activity += profit * term.value;
    operations += least_weight_.size();
    return least_weight_.size() < largest_table;
  };
  for (int k = 0; k < size; ++k)
    if (!lift(*fractional_[k], 1)) return std::nullopt;
  upper = best_profit(room_);
  for (Term* term : std::span(fractional_).subspan(size))
    if (!lift(*term, upper - best_profit(room_ - term->coefficient))) return std::nullopt;
  if (activity < upper + 100 * tolerance) return std::nullopt;
  for (Term* term : ones_) {
    room_ += term->coefficient;
    const int profit = best_profit(room_) - upper;
    upper += profit;
    if (!lift(*term, profit)) return std::nullopt;
  }
  for (Term* term : zeros_) include(*term, upper - best_profit(room_ - term->coefficient), upper + 1);
  operations += zeros_.size() * least_weight_.size();
  return upper;
}

}  // namespace dejamip::native::cuts
