#include "engines/decomposition/pricing/boxes.hpp"

namespace dejamip::branch_price {
namespace {

class BoxSearch {
 public:
  BoxSearch(Pricer& pricer, const Domain& domain, const Question& question, std::span<const Charge> charges,
            const Deadline& deadline)
      : pricer_(pricer),
        lower_(domain.lower.begin(), domain.lower.end()),
        upper_(domain.upper.begin(), domain.upper.end()),
        pairs_(domain.pairs),
        question_(question),
        charges_(charges),
        deadline_(deadline) {}

  Answer run() && {
    search();
    result_.operations += pricer_.confine({lower_, upper_, pairs_});
    if (result_.patterns.size() > question_.wanted) result_.patterns.resize(question_.wanted);
    return std::move(result_);
  }

 private:
  [[nodiscard]] bool cuts_through(const Range& side) const {
    return side.lower > lower_[side.column] || side.upper < upper_[side.column];
  }

  /// The least that a point of the present domain can be charged.
  [[nodiscard]] double at_best(const Charge& charge) const {
    const auto misses = [&](const Range& side) {
      return side.lower > upper_[side.column] || side.upper < lower_[side.column];
    };
    if (std::ranges::any_of(charge.row->box, misses)) return 0;
    const bool open =
        std::ranges::any_of(charge.row->box, [&](const Range& side) { return cuts_through(side); });
    return open ? std::min(0.0, charge.amount) : charge.amount;
  }

  void keep(Pattern pattern) {
    double cost = dot(pattern.values, question_.cost);
    for (const Charge& charge : charges_) cost += charge.amount * charge.row->coefficient(pattern);
    if (pattern.is_ray) cost = -infinity;
    if (cost < best_) {
      best_ = cost;
      result_.patterns.insert(result_.patterns.begin(), std::move(pattern));
    } else if (cost < question_.interesting) {
      result_.patterns.push_back(std::move(pattern));
    }
  }

  void search() {
    result_.operations += pricer_.confine({lower_, upper_, pairs_});
    Answer answer = pricer_.price({question_.cost, question_.exact, 1, question_.interesting});
    result_.operations += answer.operations;
    result_.method = answer.method;
    const Charge* worst = nullptr;
    double bound = answer.bound, error = 0;
    for (const Charge& charge : charges_) {
      bound += at_best(charge);
      if (answer.patterns.empty() || answer.patterns[0].is_ray) continue;
      if (const double miss = charge.amount * charge.row->coefficient(answer.patterns[0]) - at_best(charge);
          miss > error) {
        error = miss;
        worst = &charge;
      }
    }
    for (Pattern& pattern : answer.patterns) keep(std::move(pattern));
    if (worst == nullptr || bound >= best_ || deadline_.expired()) {
      result_.bound = std::min(result_.bound, bound);
      result_.exact &= answer.exact || bound >= best_;
      return;
    }
    const Range& side =
        *std::ranges::find_if(worst->row->box, [&](const Range& each) { return cuts_through(each); });
    const int j = side.column;
    const double lower = lower_[j], upper = upper_[j],
                 last_below = side.lower > lower ? side.lower - 1 : side.upper;
    upper_[j] = last_below;
    search();
    upper_[j] = upper;
    lower_[j] = last_below + 1;
    search();
    lower_[j] = lower;
  }

  Pricer& pricer_;
  std::vector<double> lower_, upper_;
  std::span<const Pair> pairs_;
  const Question& question_;
  std::span<const Charge> charges_;
  const Deadline& deadline_;
  Answer result_{.bound = infinity, .exact = true};
  double best_ = infinity;
};

}  // namespace

Answer price_with_charges(Pricer& pricer, const Domain& domain, const Question& question,
                          std::span<const Charge> charges, const Deadline& deadline) {
  return BoxSearch(pricer, domain, question, charges, deadline).run();
}

}  // namespace dejamip::branch_price
