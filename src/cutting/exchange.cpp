#include "cutting/exchange.hpp"

#include <cmath>
#include <memory>

namespace dejamip::cuts {
namespace {

/// Bases that are tried before the layer is cut back, and worse layers in a row before the best is taken up
/// again.
constexpr int growth_rounds = 4, patience = 2;
constexpr std::size_t most_candidates = 50;
/// Of the candidates, those that take a small multiple of their tableau row.
constexpr double multiplied_share = 0.2;

struct Member {
  Multipliers multipliers;
  Cut cut;
  double norm;
};

/// A cut keeps its place, so that the LP's basis stays meaningful. Null is a free place.
using Places = std::vector<std::shared_ptr<const Member>>;

class Exchange {
 public:
  Exchange(const Deriver& deriver, int count, double longest, const Budget& budget, std::mt19937& random)
      : deriver_(deriver),
        priced_(deriver.model()),
        count_(count),
        longest_(longest),
        budget_(budget),
        random_(random) {}

  std::vector<Multipliers> run(std::vector<Multipliers> layer) {
    for (Multipliers& multipliers : layer) place(member(std::move(multipliers)));
    Places best = places_;
    double best_bound = -infinity;
    for (int misses = 0; budget_.used(operations()) < 1 && solve();) {
      if (lp_.objective() >= best_bound - 1e-9 * std::abs(best_bound)) {
        best = places_;
        best_bound = std::max(best_bound, lp_.objective());
        misses = 0;
      } else if (++misses > patience) {
        places_ = best;
        misses = 0;
        if (!solve()) break;
      }
      if (fractional_columns(priced_, lp_).empty()) break;
      for (int round = 0; round < growth_rounds && grow(); ++round) continue;
      shrink();
    }
    layer.clear();
    for (const auto& member : best)
      if (member) layer.push_back(member->multipliers);
    return layer;
  }

 private:
  [[nodiscard]] double operations() const { return lp_.operations() + priced_lp_.operations() + operations_; }
  [[nodiscard]] double uniform() { return 0x1p-32 * random_(); }
  [[nodiscard]] int row_at(std::size_t place) const {
    return deriver_.model().row_count() + static_cast<int>(place);
  }

  std::shared_ptr<const Member> member(Multipliers multipliers) {
    Cut cut = deriver_.derive(multipliers);
    for (const Entry& weight : multipliers.weights)
      operations_ += 6.0 * priced_.rows[row_of(weight.index)].size();
    operations_ += 60.0 * cut.entries.size() + 3.0 * priced_.column_count();
    double squares = 0;
    for (const Entry& entry : cut.entries) squares += entry.value * entry.value;
    return std::make_shared<Member>(std::move(multipliers), std::move(cut), std::sqrt(squares));
  }

  void place(std::shared_ptr<const Member> member) {
    const auto free = std::ranges::find(places_, nullptr);
    (free == places_.end() ? places_.emplace_back() : *free) = std::move(member);
  }

  bool solve() {
    Model model = deriver_.model();
    for (const auto& member : places_)
      model.add_row(member ? member->cut.lower : 0, member ? member->cut.entries : std::span<const Entry>{},
                    infinity);
    return solved_ = lp_.solve(model, budget_.deadline()) == WarmLp::End::optimal;
  }

  /// At the exact duals, the LP's solution would lie inside a face of optima. The noise picks one of its
  /// vertices, or one nearby.
  bool solve_priced() {
    const double spread = std::pow(0.01, uniform());
    const auto noise = [&] { return spread * (2 * uniform() - 1); };
    priced_.cost = deriver_.model().cost;
    for (std::size_t k = 0; k < places_.size(); ++k)
      if (const double dual = lp_.solution().duals[row_at(k)] * (1 + noise()); dual > 0 && places_[k])
        for (const auto& [j, value] : places_[k]->cut.entries) priced_.cost[j] -= dual * value;
    double typical = 0;
    for (const double cost : priced_.cost) typical += std::abs(cost) / priced_.column_count();
    for (int j = 0; j < priced_.column_count(); ++j)
      if (priced_.upper[j] - priced_.lower[j] < infinity)
        priced_.cost[j] += 1e-3 * (std::abs(priced_.cost[j]) + 1e-3 * typical) * noise();
    return priced_lp_.solve(priced_, budget_.deadline()) == WarmLp::End::optimal;
  }

  /// Adds the deepest few cuts of one more basis. False if there was none.
  bool grow() {
    if (!solved_ || !solve_priced()) return false;
    const std::vector<double>& x = lp_.solution().x;
    std::vector<int> columns = fractional_columns(priced_, priced_lp_);
    for (std::size_t k = 1; k < columns.size(); ++k) std::swap(columns[k], columns[random_() % (k + 1)]);
    columns.resize(std::min<std::size_t>(columns.size(), most_candidates));
    std::vector<std::pair<double, std::shared_ptr<const Member>>> found;
    for (const int j : columns) {
      Multipliers multipliers = gomory_multipliers(priced_, priced_lp_, j);
      multipliers.from_upper = nearer_to_upper(priced_, x);
      if (uniform() < multiplied_share) {
        const double factor = 2 + random_() % 3;
        for (Entry& weight : multipliers.weights) weight.value *= factor;
      }
      auto next = member(std::move(multipliers));
      const double violation = next->cut.violation(x);
      if (violation > 1e-4 && next->cut.entries.size() <= longest_)
        found.emplace_back(violation / next->norm, std::move(next));
    }
    std::ranges::stable_sort(found, std::greater{}, [](const auto& each) { return each.first; });
    found.erase(std::ranges::unique(
                    found, [](const auto& a, const auto& b) { return a.first - b.first < 1e-9 * a.first; })
                    .begin(),
                found.end());
    found.resize(std::min<std::size_t>(found.size(), std::max<std::size_t>(4, count_ / 8)));
    for (auto& [depth, next] : found) place(std::move(next));
    return !found.empty() && solve();
  }

  /// Drops the cuts that hold the bound up least, until `count_` are left.
  void shrink() {
    std::vector<std::pair<double, std::size_t>> holds;
    for (std::size_t k = 0; k < places_.size() && solved_; ++k)
      if (places_[k])
        holds.emplace_back((lp_.solution().duals[row_at(k)] + 1e-12 * uniform()) * (1 + uniform() / 2), k);
    std::ranges::sort(holds);
    for (std::size_t k = 0; k + count_ < holds.size(); ++k) places_[holds[k].second] = nullptr;
  }

  const Deriver& deriver_;
  Model priced_;
  std::size_t count_;
  double longest_;
  const Budget& budget_;
  std::mt19937& random_;
  Places places_;
  WarmLp lp_, priced_lp_;
  bool solved_ = false;
  double operations_ = 0;
};

}  // namespace

std::vector<Multipliers> exchange_cuts(const Deriver& deriver, std::vector<Multipliers> layer, int count,
                                       double longest, const Budget& budget, std::mt19937& random) {
  return Exchange(deriver, count, longest, budget, random).run(std::move(layer));
}

}  // namespace dejamip::cuts
