#include "engines/decomposition/pricing/pricer.hpp"
#include "engines/decomposition/pricing/selection.hpp"
#include "model/disjoint_sets.hpp"

namespace dejamip::branch_price {
namespace {

constexpr std::int64_t short_search_nodes = 1'000, long_search_nodes = 300'000;

/// Turns a packing, within a domain, into items to take or leave. What the bounds force is taken beforehand.
/// Columns that must go together make one item, and a general integer makes items of 1, 2, 4, ... units.
class PackingPricer final : public Pricer {
 public:
  PackingPricer(const Formulation& formulation, int group, const Deadline& deadline,
                std::unique_ptr<Pricer> fallback)
      : packing_(*formulation.parts.groups[group].packing),
        group_(group),
        deadline_(deadline),
        fallback_(std::move(fallback)) {}

  double confine(const Domain& domain) override {
    lower_.assign(domain.lower.begin(), domain.lower.end());
    upper_.assign(domain.upper.begin(), domain.upper.end());
    pairs_.assign(domain.pairs.begin(), domain.pairs.end());
    fallback_is_confined_ = false;
    suits_ = std::ranges::all_of(
        pairs_, [&](const Pair& pair) { return is_plain(pair.first) && is_plain(pair.second); });
    operations_ = 100 + 25.0 * lower_.size();
    empty_ = suits_ && !make_items();
    return operations_;
  }

  Answer price(const Question& question) override {
    if (empty_) return {.bound = infinity, .exact = true, .method = "knapsack"};
    if (!suits_) return ask_fallback(question);
    const double base = set_profits(question.cost);
    Selection selection = select(question.exact ? long_search_nodes : short_search_nodes);
    Answer answer{.bound = base - selection.bound,
                  .exact = selection.bound == selection.profit,
                  .operations = selection.operations + 4.0 * lower_.size(),
                  .method = items_.room.empty() ? "stable set" : "knapsack"};
    if (question.exact && !answer.exact && base - selection.profit >= question.interesting) {
      Answer longer = ask_fallback(question);
      longer.operations += answer.operations;
      return longer;
    }
    // Points that share no item serve a master of several copies better than near twins of the best would.
    do {
      answer.patterns.push_back(pattern_of(selection));
      if (answer.patterns.size() >= question.wanted || selection.items.empty()) break;
      for (const int item : selection.items) items_.profit[item] = 0;
      selection = select(short_search_nodes);
      answer.operations += selection.operations;
    } while (base - selection.profit < question.interesting);
    return answer;
  }

  [[nodiscard]] bool is_quick() const override {
    return packing_.resources.size() == 1 || lower_.size() < 30;
  }

  std::vector<Range> implied_bounds(std::span<const double> cost, double limit) override {
    if (empty_ || !suits_ || items_.room.empty()) return {};
    const double base = set_profits(cost);
    std::vector<double> most_with;
    static_cast<void>(best_knapsack(items_, {short_search_nodes, deadline_}, &most_with));
    std::vector<Range> ranges;
    for (int item = 0; item < items_.size(); ++item)
      if (base - most_with[item] >= limit)
        for (const auto& [j, amount] : members_[item])
          if (packing_.most[j] == 1) ranges.push_back({j, packing_.origin[j], packing_.origin[j]});
    return ranges;
  }

 private:
  [[nodiscard]] bool is_plain(int j) const { return !packing_.flipped[j] && packing_.origin[j] == 0; }
  [[nodiscard]] double direction(int j) const { return packing_.flipped[j] ? -1 : 1; }

  Answer ask_fallback(const Question& question) {
    if (!std::exchange(fallback_is_confined_, true)) fallback_->confine({lower_, upper_, pairs_});
    return fallback_->price(question);
  }

  [[nodiscard]] Selection select(std::int64_t nodes) const {
    return items_.room.empty() ? best_stable_set(items_, {nodes, deadline_})
                               : best_knapsack(items_, {nodes, deadline_});
  }

  void for_each_conflict(const auto& visit) {
    for (int j = 0; j < packing_.conflicts.size(); ++j) {
      if (upper_[j] == lower_[j] && lower_[j] == packing_.origin[j]) continue;
      for (const int other : packing_.conflicts[j]) visit(j, other);
      operations_ += 3.0 * packing_.conflicts[j].size();
    }
    for (const Pair& pair : pairs_) {
      if (pair.together) continue;
      visit(pair.first, pair.second);
      visit(pair.second, pair.first);
    }
  }

  /// False if the domain holds no point.
  bool make_items() {
    const int count = static_cast<int>(lower_.size());
    DisjointSets sets(count);
    for (const Pair& pair : pairs_)
      if (pair.together) sets.join(pair.first, pair.second);
    // The least and the most of each set, at its root.
    std::vector<int> root(count);
    std::vector<double> least(count, 0), most(count, infinity);
    for (int j = 0; j < count; ++j) {
      const double one = direction(j) * (lower_[j] - packing_.origin[j]),
                   other = direction(j) * (upper_[j] - packing_.origin[j]);
      root[j] = sets.root(j);
      least[root[j]] = std::max(least[root[j]], packing_.flipped[j] ? other : one);
      most[root[j]] = std::min({most[root[j]], packing_.flipped[j] ? one : other, packing_.most[j]});
    }
    for_each_conflict([&](int j, int other) {
      if (least[root[j]] > 0 || root[j] == root[other]) most[root[other]] = 0;
    });

    items_.room.clear();
    for (const blocks::Packing::Resource& resource : packing_.resources)
      items_.room.push_back(resource.capacity);
    forced_.clear();
    for (int j = 0; j < count; ++j) {
      if (least[root[j]] > most[root[j]]) return false;
      if (const double x = packing_.origin[j] + direction(j) * least[root[j]]; x != 0)
        forced_.push_back({j, x});
      for (std::size_t r = 0; r < items_.room.size(); ++r)
        items_.room[r] -= least[root[j]] * packing_.resources[r].weights[j];
    }
    if (std::ranges::any_of(items_.room, [](double room) { return room < 0; })) return false;
    for (int j = 0; j < count; ++j) most[j] -= least[j];
    list_conflicts(root, add_items(root, most));
    return true;
  }

  /// Returns the first item of each root, or -1.
  std::vector<int> add_items(std::span<const int> root, std::span<const double> free) {
    std::vector<int> next(root.size(), -1), item_of(root.size(), -1);
    for (int j = 0; j < root.size(); ++j)
      if (root[j] != j) next[j] = std::exchange(next[root[j]], j);
    members_ = {};
    items_.weights.clear();
    std::vector<Entry> members;
    for (int first = 0; first < root.size(); ++first) {
      if (root[first] != first) continue;
      // NOLINTNEXTLINE(bugprone-float-loop-counter): both are whole, and may pass any integer type.
      for (double units = 1, left = free[first]; left > 0; left -= units, units = std::min(2 * units, left)) {
        members.clear();
        for (int j = first; j >= 0; j = next[j]) members.push_back({j, units});
        if (add_item(members) && item_of[first] < 0) item_of[first] = members_.size() - 1;
      }
    }
    items_.profit.resize(members_.size());
    return item_of;
  }

  bool add_item(std::span<const Entry> members) {
    for (std::size_t r = 0; r < items_.room.size(); ++r)
      if (dot(members, packing_.resources[r].weights) > items_.room[r]) return false;
    for (const blocks::Packing::Resource& resource : packing_.resources)
      items_.weights.push_back(dot(members, resource.weights));
    members_.append(members);
    return true;
  }

  void list_conflicts(std::span<const int> root, const std::vector<int>& item_of) {
    for (std::vector<int>& others : items_.conflicts) others.clear();
    bool any = false;
    for_each_conflict([&](int j, int other) {
      if (item_of[root[j]] < 0 || item_of[root[other]] < 0) return;
      if (!std::exchange(any, true)) items_.conflicts.resize(items_.size());
      items_.conflicts[item_of[root[j]]].push_back(item_of[root[other]]);
    });
    if (!any) items_.conflicts.clear();
  }

  /// Returns the cost of what is forced.
  double set_profits(std::span<const double> cost) {
    for (int item = 0; item < items_.size(); ++item) {
      items_.profit[item] = 0;
      for (const auto& [j, units] : members_[item]) items_.profit[item] -= direction(j) * units * cost[j];
    }
    return dot(forced_, cost);
  }

  [[nodiscard]] Pattern pattern_of(const Selection& selection) const {
    Pattern pattern{group_};
    pattern.values.reserve(forced_.size() + selection.items.size());
    pattern.values = forced_;
    for (const int item : selection.items)
      for (const auto& [j, units] : members_[item]) pattern.values.push_back({j, direction(j) * units});
    add_up(pattern.values);
    return pattern;
  }

  const blocks::Packing& packing_;
  int group_;
  const Deadline& deadline_;
  std::unique_ptr<Pricer> fallback_;
  std::vector<double> lower_, upper_;
  std::vector<Pair> pairs_;
  bool suits_ = true, empty_ = false, fallback_is_confined_ = false;
  std::vector<Entry> forced_;  ///< The point with no item.
  SparseMatrix members_;       ///< For each item, the units of each column.
  Items items_;
  double operations_ = 0;
};

}  // namespace

std::unique_ptr<Pricer> make_packing_pricer(const Formulation& formulation, int group,
                                            const Deadline& deadline, std::unique_ptr<Pricer> fallback) {
  return std::make_unique<PackingPricer>(formulation, group, deadline, std::move(fallback));
}

}  // namespace dejamip::branch_price
