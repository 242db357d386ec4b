#include "engines/decomposition/generation.hpp"

#include <numeric>

namespace dejamip::branch_price {
namespace {

using native::LpStatus;

constexpr int most_pivots = 400'000, most_long_searches = 20;
constexpr double most_smoothing = 0.95;
/// Generation ends once the bound could rise by no more than this share of what would still be missing to
/// prune.
constexpr double tail = 0.02;

class Generation {
 public:
  Generation(Context& context, const Subproblem& subproblem, Centre& centre, double& bound, bool exact)
      : context_(context),
        formulation_(context.formulation),
        master_(context.master),
        subproblem_(subproblem),
        centre_(centre),
        bound_(bound),
        exact_(exact) {
    context.lagrangian.confine(subproblem);
    centre.duals.resize(subproblem.rows());
    quick_ = context.lagrangian.is_quick();
    // Below the root the duals have less far to go, and a misprice wastes a round.
    if (context.options.smoothing) smoothing_ = centre.value == -infinity ? 0.8 : quick_ ? 0.5 : 0;
  }

  Ending run() {
    if (centre_.value == -infinity || quick_) add_all(evaluate(centre_.duals, false));
    // A pivot costs the square of the rows, and the clock is read between batches.
    const int batch =
        static_cast<int>(std::clamp(2e8 / subproblem_.rows() / subproblem_.rows(), 20.0, 2000.0));
    for (int pivots = 0, failures = 0; failures < 2 && pivots < most_pivots;) {
      if (context_.prunes(bound_)) return Ending::pruned;
      if (context_.must_stop()) return Ending::stopped;
      const LpStatus status = master_.solve(batch);
      if (status == LpStatus::unbounded) return Ending::unbounded;
      pivots = status == LpStatus::pivot_limit ? pivots + batch : 0;
      if (status == LpStatus::optimal && !improve())
        return context_.prunes(bound_) ? Ending::pruned : Ending::solved;
      if ((status == LpStatus::pruned || status == LpStatus::failed) && !mend() && !context_.prunes(bound_)) {
        ++failures;
        master_.load(subproblem_, {master_.snapshot().columns});
      }
    }
    return Ending::failed;
  }

 private:
  /// Takes the bound that these duals give, and makes them the centre if it is the best.
  Lagrangian::Value evaluate(std::vector<double> duals, bool exact) {
    ++rounds_;
    Lagrangian::Value value = context_.lagrangian.evaluate(duals, 1, exact);
    double bound = value.bound;
    for (int g = 0; g < formulation_.groups; ++g)
      duals[formulation_.shared_rows + g] = value.answers[g].bound;
    // Where all columns cost the same, scaling the duals down until none is attractive gives a bound that
    // does not grow worse with the number of copies (Farley 1990).
    if (const double cost = formulation_.pattern_cost;
        cost > 0 && value.answers[0].bound < 0 && std::isfinite(bound) &&
        std::ranges::count(subproblem_.added_rows(), Decision::Kind::count, &Decision::kind) == 0) {
      std::vector<double> scaled = duals;
      for (double& dual : scaled) dual *= cost / (cost - value.answers[0].bound);
      scaled[formulation_.shared_rows] = 0;
      if (const double better = context_.lagrangian.master_terms(scaled, 1); better > bound) {
        bound = better;
        duals = std::move(scaled);
      }
    }
    if (bound > centre_.value) centre_ = {std::move(duals), bound};
    bound_ = std::max(bound_, bound);
    return value;
  }

  /// Adds the patterns that are `wanted` to the master. Returns how many it lacked.
  int add(Lagrangian::Value& value, const auto& wanted) {
    std::vector<SharedColumn> columns;
    for (Answer& answer : value.answers)
      for (Pattern& pattern : answer.patterns)
        if (wanted(pattern)) {
          context_.other_operations += 200 + 20.0 * pattern.values.size();
          context_.counts["rays"] += pattern.is_ray;
          context_.pool.add(columns.emplace_back(formulation_.make_column(std::move(pattern))));
        }
    return master_.add(subproblem_, columns);
  }

  void add_all(Lagrangian::Value value) {
    add(value, [](const Pattern&) { return true; });
  }

  /// Where pricing is slow, old columns are tried first.
  bool add_from_pool(std::span<const double> duals, double cost_weight, double tolerance) {
    if (quick_) return false;
    context_.other_operations += 20.0 * context_.pool.size();
    const int added = master_.add(
        subproblem_,
        context_.pool.cheapest(subproblem_, duals, cost_weight, -tolerance, 10 + formulation_.rows() / 2));
    context_.counts["columns from the pool"] += added;
    return added > 0;
  }

  [[nodiscard]] bool is_proven(double objective) const {
    return objective - bound_ <= 1e-7 * (1 + std::abs(objective));
  }

  /// Whether the rest of the way up to the master's objective could change nothing, or next to nothing.
  [[nodiscard]] bool settled(double objective) const {
    if (context_.prunes(bound_)) return true;
    const double room = context_.cutoff() - objective, left = objective - bound_;
    if (room <= 0) return false;
    // Where rounds are cheap, better duals pay for themselves in fixings, even if the rounded bound stays.
    const bool rounds_up = (!quick_ || formulation_.pattern_cost > 0) &&
                           context_.grid.round_up(bound_) >= objective - 1e-9 * (1 + std::abs(objective));
    return rounds_up || is_proven(objective) || (room < infinity && left <= tail * room);
  }

  /// Prices an optimal master. False if that is the end.
  bool improve() {
    const double objective = master_.objective();
    if (objective < context_.cutoff() && master_.has_whole_weights()) context_.offer(master_.mixture());
    if (settled(objective)) return false;
    const std::vector<double> duals = master_.duals();
    if (add_from_pool(duals, 1, master_.tolerance())) return true;
    const auto attractive = [&](const Pattern& pattern) {
      return subproblem_.reduced_cost(pattern, duals) < -master_.tolerance();
    };
    const double first_weight = std::isfinite(centre_.value) ? smoothing_ : 0;
    int long_searches = 0;
    // Each time that smoothed prices find nothing for the true ones, the weight falls, until it is zero.
    for (int misses = 0;; ++misses) {
      const double weight = std::max(0.0, 1 - (misses + 1) * (1 - first_weight));
      std::vector<double> prices = duals;
      if (weight > 0)
        for (std::size_t i = 0; i < prices.size(); ++i)
          prices[i] = weight * centre_.duals[i] + (1 - weight) * duals[i];
      Lagrangian::Value value = evaluate(std::move(prices), long_searches > 0);
      if (misses == 0 && context_.options.smoothing && value.exact) adapt(value, duals, objective);
      if (settled(objective)) return false;
      if (add(value, attractive) > 0) return true;
      if (context_.must_stop()) return true;
      if (weight > 0) {
        ++context_.counts["misprices"];
      } else if (value.exact || !exact_ || ++long_searches > most_long_searches) {
        if (is_proven(objective)) bound_ = std::max(bound_, objective);
        return false;
      }
    }
  }

  /// If L still rises on the way from the prices to the master's duals, the next prices lie nearer to those.
  void adapt(const Lagrangian::Value& value, std::span<const double> duals, double objective) {
    double ahead = objective;
    for (const Answer& answer : value.answers)
      if (!answer.patterns.empty())
        ahead += subproblem_.copies_left(answer.patterns[0].group) *
                 subproblem_.reduced_cost(answer.patterns[0], duals);
    smoothing_ = ahead > value.bound ? std::max(0.0, smoothing_ - 0.1)
                                     : std::min(most_smoothing, smoothing_ + 0.1 * (1 - smoothing_));
  }

  /// Prices a master that has no solution. Steps from the centre along its Farkas duals find columns that are
  /// cheap as well, and often a bound that prunes; the duals alone settle the matter. False if no column was
  /// found.
  bool mend() {
    ++context_.counts["Farkas rounds"];
    constexpr double tolerance = 1e-8;
    const std::vector<double> ray = master_.farkas_duals();
    if (add_from_pool(ray, 0, tolerance)) return true;
    const auto helps = [&](const Pattern& pattern) {
      return subproblem_.reduced_cost(pattern, ray, 0) < -tolerance;
    };
    double scale = master_.cost_unit();
    if (std::isfinite(centre_.value))
      for (int i = 0; i < formulation_.shared_rows; ++i) scale = std::max(scale, std::abs(centre_.duals[i]));
    for (const double step : {0.1, 1.0, 10.0}) {
      if (!std::isfinite(centre_.value) || (!quick_ && step != 1)) continue;
      std::vector<double> prices = centre_.duals;
      for (std::size_t i = 0; i < prices.size(); ++i) prices[i] += step * scale * ray[i];
      Lagrangian::Value value = evaluate(std::move(prices), false);
      if (context_.prunes(bound_)) return false;
      if (add(value, helps) > 0) return true;
    }
    for (int tries = 0; tries <= most_long_searches; ++tries) {
      Lagrangian::Value value = context_.lagrangian.evaluate(ray, 0, tries > 0);
      if (value.bound > 10 * tolerance) {
        ++context_.counts["Farkas proofs"];
        bound_ = infinity;
        return false;
      }
      if (add(value, helps) > 0) return true;
      if (value.exact || !exact_ || context_.must_stop()) break;
    }
    return false;
  }

  Context& context_;
  const Formulation& formulation_;
  Master& master_;
  const Subproblem& subproblem_;
  Centre& centre_;
  double& bound_;
  bool exact_, quick_;
  double smoothing_ = 0;  ///< The weight of the centre in the prices.
  std::int64_t& rounds_ = context_.counts["pricing rounds"];
};

}  // namespace

Ending generate_columns(Context& context, const Subproblem& subproblem, Centre& centre, double& bound,
                        bool exact) {
  const Ending ending = Generation(context, subproblem, centre, bound, exact).run();
  return ending == Ending::failed && context.must_stop() ? Ending::stopped : ending;
}

}  // namespace dejamip::branch_price
