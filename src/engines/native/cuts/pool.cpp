#include "engines/native/cuts/pool.hpp"

#include "engines/native/cuts/conditioning.hpp"

namespace dejamip::native::cuts {
namespace {

constexpr double least_violation = 1e-5;
constexpr double least_efficacy = 1e-5;
constexpr int greatest_age = 5;

/// The cuts chosen in one round, normalised and listed by column, so that a sparse cut meets few of them.
class Chosen {
 public:
  Chosen(int columns, int limit) : last_(columns, -1) { cosines_.grow_to(limit); }

  [[nodiscard]] bool has_parallel(const Cut& cut, double norm, double greatest_cosine, double& operations) {
    cosines_.clear();
    for (const auto& [j, value] : cut.entries)
      for (int k = last_[j]; k >= 0; k = nodes_[k].previous, ++operations)
        cosines_.add(nodes_[k].cut, value * nodes_[k].value);
    return std::ranges::any_of(cosines_.support(),
                               [&](int k) { return cosines_[k] > greatest_cosine * norm; });
  }
  void add(const Cut& cut, double norm) {
    for (const auto& [j, value] : cut.entries) {
      nodes_.push_back({count_, last_[j], value / norm});
      last_[j] = static_cast<int>(nodes_.size()) - 1;
    }
    ++count_;
  }
  [[nodiscard]] std::size_t nonzeros() const { return nodes_.size(); }

 private:
  struct Node {
    int cut, previous;
    double value;
  };
  std::vector<int> last_;
  std::vector<Node> nodes_;
  SparseSum cosines_;
  int count_ = 0;
};

}  // namespace

double Pool::violation(const Cut& cut) const {
  double sum = -cut.upper;
  for (const auto& [j, value] : cut.entries) sum += value * point_[j].value;
  return sum;
}

bool Pool::offer(const SparseSum& left, double upper) {
  in_columns_.grow_to(point_.columns);
  in_columns_.clear();
  for (const int variable : left.support()) {
    if (left[variable] == 0) continue;
    upper += rounding_error * std::abs(left[variable]) * point_[variable].magnitude;
    if (variable < point_.columns) {
      in_columns_.add(variable, left[variable]);
    } else {
      const auto row = point_.model->rows[variable - point_.columns];
      in_columns_.add(row, left[variable]);
      point_.operations += row.size();
    }
  }
  draft_.entries.clear();
  draft_.upper = upper;
  for (const int j : in_columns_.support())
    if (in_columns_[j] != 0) draft_.entries.push_back({j, in_columns_[j]});
  point_.operations += 5 * in_columns_.support().size();
  return condition(draft_, point_) && draft_.entries.size() <= longest_cut() &&
         violation(draft_) > least_violation && store(draft_);
}

bool Pool::store(const Cut& cut) {
  double norm = 0;
  for (const Entry& entry : cut.entries) norm += entry.value * entry.value;
  norm = std::sqrt(norm);
  std::uint64_t hash = 0;  // A sum, so that the order of the entries does not matter.
  for (const auto& [j, value] : cut.entries) {
    const auto key = static_cast<std::uint64_t>(std::llrint((value / norm + 2) * 1e7)) << 32 | j;
    const std::uint64_t mixed = key * 0x9e3779b97f4a7c15;
    hash += (mixed ^ mixed >> 29) * mixed;
  }
  double& tightest = tightest_.try_emplace(hash, infinity).first->second;
  if (cut.upper / norm > tightest - tolerance) return false;
  tightest = cut.upper / norm;
  cuts_.push_back({cut, norm, hash});
  ++accepted_;
  return true;
}

CutTraits Pool::traits(const Cut& cut) const {
  CutSums sums;
  for (const auto& [j, value] : cut.entries) {
    const Variable& column = point_[j];
    sums.add(value, point_.model->cost[j], column.integer, column.value - column.lower > tolerance,
             column.upper - column.value > tolerance);
  }
  return traits_of(sums, violation(cut), cost_norm_);
}

void Pool::report_fates(std::span<const double> x) const {
  for (const auto& [cut, traits] : selected_)
    selection_->on_fate(traits, dot(cut.entries, x) > cut.upper - 1e-6);
}

double Pool::score(const Stored& stored) const {
  const double excess = violation(stored.cut);
  if (excess < least_violation || excess < least_efficacy * stored.norm) return 0;
  if (selection_ != nullptr && selection_->has_order())
    return std::max(0.0, selection_->score(traits(stored.cut)));
  // A column that rests on the bound that favours the cut cannot move to repair it.
  double movable = 1e-12;
  for (const auto& [j, value] : stored.cut.entries) {
    const Variable& column = point_[j];
    if ((value > 0 ? column.value - column.lower : column.upper - column.value) > tolerance)
      movable += value * value;
  }
  return excess / std::sqrt(movable) / std::sqrt(10.0 + static_cast<double>(stored.cut.entries.size()));
}

std::vector<Cut> Pool::select(int limit) {
  const std::vector<double>& cost = point_.model->cost;
  if (selection_ != nullptr)
    cost_norm_ = std::sqrt(std::inner_product(cost.begin(), cost.end(), cost.begin(), 0.0));
  std::vector<Entry> ranking;
  for (int k = 0; k < cuts_.size(); ++k) {
    ++cuts_[k].age;
    point_.operations += cuts_[k].cut.entries.size();
    if (const double value = score(cuts_[k]); value > 0) ranking.push_back({k, value});
  }
  std::ranges::stable_sort(ranking, std::greater(), &Entry::value);
  limit = std::clamp(limit, 0, static_cast<int>(ranking.size()));
  if (ranking.size() > 5 * limit) ranking.resize(5 * limit);

  const std::size_t most_nonzeros = 2000 + 3 * point_.columns;
  Chosen chosen(point_.columns, limit);
  std::vector<Cut> result;
  for (const Entry& ranked : ranking) {
    if (result.size() == limit || chosen.nonzeros() > most_nonzeros) break;
    Stored& stored = cuts_[ranked.index];
    if (chosen.has_parallel(
            stored.cut, stored.norm,
            selection_ != nullptr ? selection_->greatest_cosine : CutSelection{}.greatest_cosine,
            point_.operations))
      continue;
    chosen.add(stored.cut, stored.norm);
    stored.age = -greatest_age;  // It may leave the LP and be wanted again.
    if (selection_ != nullptr && selection_->on_fate) selected_.emplace_back(stored.cut, traits(stored.cut));
    result.push_back(stored.cut);
    std::ranges::sort(result.back().entries, {}, &Entry::index);
  }
  forget_old_cuts();
  return result;
}

void Pool::forget_old_cuts() {
  std::erase_if(cuts_, [&](const Stored& stored) {
    if (stored.age < greatest_age) return false;
    tightest_.erase(stored.hash);
    return true;
  });
}

}  // namespace dejamip::native::cuts
