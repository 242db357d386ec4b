#include "cutting/optimise.hpp"

#include <algorithm>
#include <deque>
#include <random>

#include "cutting/exchange.hpp"
#include "model/adam.hpp"
#include "reformulate/cuts/network.hpp"

namespace dejamip::cuts {
namespace {

constexpr double noise = 1e-4, reached = 1e-5;
/// The rate falls geometrically from the first to the last.
constexpr double first_rate = 2e-3, last_rate = 6e-5;
/// As from reaches(), for the cuts of earlier layers.
constexpr double reach_of_cuts = 0.2;

struct Example {
  Example(const Model& model, const Deadline& deadline)
      : base(model), network(base), rounds(model, deadline) {}

  Deriver base;
  Network network;
  Rounds rounds;  ///< For the start.
  WarmLp lp;
  std::vector<double> x;     ///< Of the last LP that had an optimum.
  double bound = -infinity;  ///< With the present cuts, if it is known.
};

/// How far each weight may sensibly move: the inverse of how much its row varies as one column does.
std::vector<double> reaches(const Example& example) {
  const Model& model = example.base.model();
  double typical = 1;
  for (int j = 0; j < model.column_count(); ++j)
    if (!model.is_integer(j)) typical = std::max(typical, std::abs(example.x[j]));
  std::vector<double> result;
  for (const int side : example.network.sides()) {
    double largest = 1e-9;
    for (const auto& [j, value] : model.rows[row_of(side)])
      largest = std::max(largest, std::abs(value) * std::min(model.upper[j] - model.lower[j],
                                                             model.is_integer(j) ? 1 : typical));
    result.push_back(largest > 1e-9 ? 1 / largest : 0);
  }
  return result;
}

class Optimiser {
 public:
  Optimiser(std::span<const Model> models, const Optimisation& options)
      : options_(options), random_(options.seed) {
    for (const Model& model : models) {
      Example& example = examples_.emplace_back(model, options.deadline);
      if (example.network.sides() != examples_.front().network.sides() || !example.rounds.is_solved()) {
        examples_.pop_back();
        continue;
      }
      example.x = example.rounds.lp().solution().x;
    }
  }

  Optimised run() {
    if (examples_.empty()) return {};
    reach_ = reaches(examples_.front());
    for (int l = 0; l < options_.layers; ++l) add_layer();
    std::vector<DenseLayer> best = layers_;
    Optimised result;
    double best_bound = -infinity;
    const Budget budget(options_.deadline,
                        options_.operations * (options_.random_start ? 1 : 1 - options_.exchanging));
    for (std::int64_t step = 0; cuts_ > 0;) {
      const double progress = std::max(1.0 * step / options_.steps, budget.used(operations()));
      if (progress >= 1) break;
      const std::vector<DenseLayer> before = layers_;
      double sum = 0;
      for (Example& example : examples_) {
        evaluate(example);
        sum += example.bound;
        descend(example, first_rate * std::pow(last_rate / first_rate, progress));
        ++step;
      }
      result.trace.push_back(sum / examples_.size());
      if (sum > best_bound) {
        best_bound = sum;
        best = before;
      }
      const auto is_whole = [](const Example& each) {
        return each.bound > -infinity && fractional_columns(each.base.model(), each.lp).empty();
      };
      if (std::ranges::all_of(examples_, is_whole)) break;
    }
    for (const DenseLayer& layer : best) result.layers.push_back(examples_.front().network.to_sparse(layer));
    return result;
  }

 private:
  [[nodiscard]] double operations() const {
    double sum = 0;
    for (const Example& example : examples_) sum += example.lp.operations() + example.network.operations();
    return sum;
  }

  [[nodiscard]] Multipliers random_multipliers() {
    const Example& example = examples_.front();
    std::normal_distribution<double> normal;
    Multipliers multipliers{.fraction = 1 / (1 + std::exp(normal(random_)))};
    const double length = std::sqrt(1.0 * reach_.size());
    for (std::size_t input = 0; input < reach_.size(); ++input)
      multipliers.weights.push_back(
          {example.network.sides()[input], reach_[input] * normal(random_) / length});
    multipliers.from_upper = nearer_to_upper(example.base.model(), example.x);
    return multipliers;
  }

  /// Each example starts from the cuts of the others that bind in it. Those that bind most often are kept.
  std::vector<Multipliers> pooled_cuts() {
    struct Pooled {
      Multipliers multipliers;
      int uses = 0;
    };
    std::vector<Pooled> pool;
    const double share = options_.exchanging / options_.layers / examples_.size();
    for (Example& example : examples_) {
      if (!example.rounds.is_solved()) continue;
      const Deriver& deriver = example.rounds.deriver();
      std::vector<Multipliers> own =
          gomory_layer(deriver, example.rounds.lp(), options_.cuts, options_.deadline, options_.longest);
      for (const Pooled& each : pool) own.push_back(each.multipliers);
      if (examples_.size() > 1) own = binding(deriver, std::move(own));
      if (share > 0)
        own = exchange_cuts(deriver, std::move(own), options_.cuts, options_.longest, whole_.part(share),
                            random_);
      if (examples_.size() > 1) own = binding(deriver, std::move(own));
      for (Multipliers& multipliers : own) {
        const auto twin = std::ranges::find_if(pool, [&](const Pooled& each) {
          return each.multipliers.weights == multipliers.weights &&
                 each.multipliers.from_upper == multipliers.from_upper;
        });
        ++(twin == pool.end() ? pool.emplace_back(std::move(multipliers)) : *twin).uses;
      }
    }
    std::ranges::stable_sort(pool, std::greater{}, &Pooled::uses);
    std::vector<Multipliers> layer;
    for (Pooled& each : pool)
      if (layer.size() < options_.cuts) layer.push_back(std::move(each.multipliers));
    return layer;
  }

  [[nodiscard]] std::vector<Multipliers> binding(Deriver deriver, std::vector<Multipliers> layer) const {
    int row = deriver.model().row_count();
    deriver.append(layer);
    WarmLp lp;
    if (lp.solve(deriver.model(), options_.deadline) != WarmLp::End::optimal) return {};
    std::vector<Multipliers> kept;
    for (Multipliers& multipliers : layer)
      if (lp.is_tight(row++)) kept.push_back(std::move(multipliers));
    return kept;
  }

  void add_layer() {
    std::vector<Multipliers> layer = options_.random_start ? std::vector<Multipliers>{} : pooled_cuts();
    while (!is_sparse() && layer.size() < options_.cuts) layer.push_back(random_multipliers());
    if (layer.empty()) return;
    layers_.push_back(examples_.front().network.to_dense(layer, cuts_));
    adams_.emplace_back(layers_.back().weights.size() + layer.size());
    cuts_ += static_cast<int>(layer.size());
    for (Example& example : examples_) example.rounds.add(layer);
  }

  /// The LP is solved again only if some cut reaches its last optimum.
  void evaluate(Example& example) {
    example.network.clear();
    for (const DenseLayer& layer : layers_) example.network.forward(layer);
    Model model = example.base.model();
    bool reaches_optimum = false;
    for (int k = 0; k < cuts_; ++k) {
      const Cut cut = example.network.cut(k);
      model.add_row(cut.lower, cut.entries, infinity);
      reaches_optimum |= cut.violation(example.x) > -reached;
    }
    example.bound = -infinity;
    if (!reaches_optimum || example.lp.solve(model, options_.deadline) != WarmLp::End::optimal) return;
    example.x = example.lp.solution().x;
    example.bound = example.lp.objective();
  }

  /// One step on the cuts' mean slack near that optimum.
  void descend(Example& example, double rate) {
    const Model& model = example.base.model();
    std::vector<double> point = example.x;
    std::normal_distribution<double> normal(0, noise);
    for (int j = 0; j < point.size(); ++j)
      point[j] = std::clamp(point[j] + normal(random_), model.lower[j], model.upper[j]);
    for (int k = 0; k < cuts_; ++k) example.network.pull(k, point, 1, -1);
    for (int l = static_cast<int>(layers_.size()); l-- > 0;)
      step(layers_[l], adams_[l], example.network.backward(l, is_sparse()), rate);
  }

  /// The weight of a slack row costs the cut depth on either side of zero. So it stops there, and leaves only
  /// downhill.
  void step(DenseLayer& layer, Adam& adam, const LayerGradient& gradient, double rate) {
    adam.tick();
    for (std::size_t at = 0; at < layer.weights.size(); ++at) {
      double &weight = layer.weights[at], slope = gradient.weights[at];
      if (weight == 0 && is_sparse()) continue;
      const bool kinked = gradient.kinks[at] > 1e-3 * std::abs(slope);
      if (weight == 0 && slope > 0) slope = std::max(0.0, slope - gradient.kinks[at]);
      const std::size_t input = at / layer.width;
      const double moved =
          weight + rate * (input < reach_.size() ? reach_[input] : reach_of_cuts) * adam.step(at, slope);
      const bool stops = kinked && moved * weight < 0;
      weight = stops ? 0 : moved;
      if (stops) adam.halt(at);
    }
    for (int k = 0; k < layer.width; ++k)
      if (double& v = layer.fractions[k]; v > 0)
        v = std::clamp(v + rate * v * (1 - v) * adam.step(layer.weights.size() + k, gradient.fractions[k]),
                       least_fraction, most_fraction);
  }

  [[nodiscard]] bool is_sparse() const { return options_.longest < infinity; }

  const Optimisation& options_;
  Budget whole_{options_.deadline, options_.operations};
  std::mt19937 random_;
  std::deque<Example> examples_;
  std::vector<double> reach_;
  std::vector<DenseLayer> layers_;
  std::vector<Adam> adams_;
  int cuts_ = 0;
};

}  // namespace

Optimised optimise(std::span<const Model> models, const Optimisation& options) {
  return Optimiser(models, options).run();
}

}  // namespace dejamip::cuts
