#include "techniques/branching/adjust.hpp"

#include <fmt/format.h>

#include <random>
#include <ranges>

#include "features/branching.hpp"
#include "train/measures.hpp"

namespace dejamip::branching {
namespace {

/// The pseudocosts, the edge weight, the cost, the degree, the distances down and up, and the position.
constexpr std::array<int, 8> adjusted_features{0, 1, 4, 5, 6, 9, 10, 22};
/// In logits for one deviation of a feature.
constexpr double perturbation = 0.35, first_rate = 0.8;
constexpr double largest_contrast = 0.5;
constexpr int fewest_pairs = 16, planned_pairs = 120, most_pairs = 400, most_instances = 12;
constexpr double shortest_solve = 0.08, cap_factor = 4;

/// The root mean square of a feature's distance from its mean at the node.
double deviation_of(int feature, std::span<const Tree* const> trees) {
  double squares = 0, count = 0;
  for (const Tree* tree : trees)
    for (const Sample& sample : tree->samples) {
      const nn::Matrix& features = sample.features;
      double mean = 0;
      for (int k = 0; k < features.rows; ++k) mean += features(k, feature) / features.rows;
      for (int k = 0; k < features.rows; ++k, ++count) squares += std::pow(features(k, feature) - mean, 2);
    }
  return std::sqrt(squares / std::max(1.0, count));
}

bool reached_cutoff(const Run& run) { return run.ending == Ending::returned && run.explored == 1; }

/// Keeps each instance's cutoff where a solve takes about the time that is wanted.
class Cutoffs {
 public:
  explicit Cutoffs(double seconds) : seconds_(seconds) {}

  double of(const Instance* instance) {
    return instance->objective - shortfalls_.try_emplace(instance, latest_).first->second;
  }
  void learn(const Instance* instance, const Run& quicker) {
    double& shortfall = shortfalls_.at(instance);
    const double open = instance->objective - quicker.bound;
    if (quicker.seconds > 2 * seconds_ && !reached_cutoff(quicker) && std::isfinite(open)) {
      shortfall = std::max(1.3 * shortfall, 0.4 * open);
    } else if (quicker.seconds > 1.5 * seconds_) {
      shortfall = std::max(1.2 * shortfall, 2 * Gap{}.allowance(instance->objective));
    } else if (quicker.seconds < 0.6 * seconds_) {
      shortfall *= 0.8;
    }
    latest_ = shortfall;
  }

 private:
  double seconds_, latest_ = 0;
  std::map<const Instance*, double> shortfalls_;  ///< How far below the best value.
};

class Descent {
 public:
  Descent(Form form, std::span<const Tree* const> trees, unsigned seed)
      : form_(std::move(form)), random_(seed) {
    form_.tilt.resize(CandidateFeatures::lean);
    for (const int feature : adjusted_features)
      if (const double deviation = deviation_of(feature, trees); deviation > 0.02)
        units_.push_back({feature, 1 / deviation});
  }

  [[nodiscard]] std::vector<Entry> draw() {
    std::vector<Entry> direction = units_;
    for (Entry& entry : direction) entry.value *= random_() % 2 == 0 ? 1 : -1;
    return direction;
  }
  [[nodiscard]] Form moved(std::span<const Entry> direction, double length) const {
    Form form = form_;
    for (const auto& [feature, unit] : direction) form.tilt[feature] += length * unit;
    return form;
  }
  /// `contrast` is the logarithm of the time forwards over the time backwards.
  void step(std::span<const Entry> direction, double contrast) {
    const double rate = first_rate / std::sqrt(1 + path_.size() / 8.0);
    form_ = moved(direction, -rate * std::clamp(contrast, -largest_contrast, largest_contrast));
    path_.push_back(form_.tilt);
  }
  [[nodiscard]] int steps() const { return static_cast<int>(path_.size()); }

  /// The mean of the later part of the path, which has less of the noise than its end.
  [[nodiscard]] Form result() const {
    Form form = form_;
    const std::span later = std::span(path_).subspan(path_.size() / 3);
    std::ranges::fill(form.tilt, 0);
    for (const std::vector<double>& tilt : later)
      for (int k = 0; k < tilt.size(); ++k) form.tilt[k] += tilt[k] / later.size();
    return form;
  }

 private:
  Form form_;
  std::mt19937 random_;
  std::vector<Entry> units_;
  std::vector<std::vector<double>> path_;
};

}  // namespace

std::optional<Form> adjust(Form form, const Part& network, std::span<const Tree* const> trees,
                           const Evidence& evidence, Workbench& workbench, double until) {
  std::vector<const Instance*> instances;
  for (const Instance* example : evidence.examples | std::views::reverse)
    if (std::isfinite(example->objective) && instances.size() < most_instances) instances.push_back(example);
  const double core_seconds = (until - workbench.now()) * workbench.slots();
  // A solve must be long enough for its tree to outweigh its root.
  const double seconds =
      std::max({core_seconds / (2 * planned_pairs), evidence.typical_seconds / 8, shortest_solve});
  if (instances.empty() || core_seconds < 3 * fewest_pairs * seconds) return std::nullopt;

  Cutoffs cutoffs(seconds);
  Descent descent(std::move(form), trees, evidence.options.conditions.seed);
  for (int pairs = 0; pairs < most_pairs && workbench.now() + 2 * seconds < until;) {
    if (pairs > most_instances + 3 * descent.steps()) break;  // These solves tell no weights apart.
    std::vector<Experiment> experiments;
    std::vector<std::vector<Entry>> directions;
    for (; directions.size() < workbench.slots(); ++pairs) {
      const Instance* instance = instances[pairs % instances.size()];
      directions.push_back(descent.draw());
      for (const double length : {perturbation, -perturbation}) {
        Part part = descent.moved(directions.back(), length).to_part();
        part.tensors.insert(network.tensors.begin(), network.tensors.end());
        experiments.push_back({instance, std::move(part), cap_factor * seconds, cutoffs.of(instance)});
      }
    }
    const std::vector<Run> runs = workbench.run(experiments);
    for (int pair = 0; pair < directions.size(); ++pair) {
      const Run &forwards = runs[2 * pair], &backwards = runs[2 * pair + 1];
      const double ratio = busy_seconds(forwards) / busy_seconds(backwards);
      cutoffs.learn(experiments[2 * pair].instance, ratio < 1 ? forwards : backwards);
      const bool failed = forwards.ending != Ending::returned || backwards.ending != Ending::returned;
      if (!failed && forwards.nodes != backwards.nodes &&
          (reached_cutoff(forwards) || reached_cutoff(backwards)))
        descent.step(directions[pair], std::log(ratio));
    }
  }
  if (descent.steps() < fewest_pairs) return std::nullopt;
  workbench.say(fmt::format("adjusted its weights on {} pairs of solves", descent.steps()));
  return descent.result();
}

}  // namespace dejamip::branching
