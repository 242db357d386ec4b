#include "techniques/self_training.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "model/check.hpp"
#include "solve/family.hpp"
#include "solve/minimisation.hpp"
#include "solve/monitor.hpp"
#include "solve/primal/arms.hpp"
#include "solve/validate.hpp"
#include "techniques/diving/diving.hpp"
#include "techniques/lns/imitation.hpp"
#include "techniques/lns/lns.hpp"
#include "techniques/techniques.hpp"
#include "train/pool.hpp"
#include "train/studies.hpp"

namespace dejamip {
namespace {

constexpr double longest_horizon = 600;
// Shares of the horizon.
constexpr double searching_share = 0.15, sampling_share = 0.08, fitting_share = 0.015;
constexpr int samples_wanted = 40, pool_size = 8;
/// In seconds. A shorter solve seldom finds a solution.
constexpr double shortest_sample = 0.15;
constexpr double least_free = 0.1, most_free = 0.5;

class SelfTraining {
 public:
  SelfTraining(const Model& model, const SolveOptions& options, Policy policy)
      : model_(model),
        options_(options),
        policy_(std::move(policy)),
        horizon_(std::min(options.deadline.remaining(), longest_horizon)),
        improvement_{.share = 0.85, .work = std::clamp(horizon_ / 1000, 0.002, 0.2)},
        diving_(diving::lesson_for(model)),
        imitation_(lns::lesson_for(model)) {
    diving_.seed = imitation_.seed = options.seed;
  }

  Result run() {
    SolveOptions first = options_;
    first.deadline = options_.deadline.within(searching_share * horizon_);
    first.pool = std::max(options_.pool, pool_size);
    first.recording = true;
    Solved searched = search(first, {lns::to_part(improvement_)});
    Result& result = searched.result;
    if (result.status == Status::time_limit && !options_.deadline.expired()) {
      lns::add_records(improvement_.past, searched.notes);
      if (!result.solutions.empty()) sample(result);
      SolveOptions last = options_;
      last.starts.insert(
          last.starts.begin(), result.solutions.begin(),
          result.solutions.begin() + std::min<std::size_t>(options_.pool, result.solutions.size()));
      result = joined(result, search(last, fit()).result);
    }
    result.solutions.resize(std::min<std::size_t>(result.solutions.size(), options_.pool));
    return std::move(result);
  }

 private:
  void say(const std::string& line) const {
    if (options_.log) options_.log(line);
  }

  /// With these parts in place of the policy's own of those names.
  [[nodiscard]] Solved search(const SolveOptions& options, const std::vector<Part>& parts) const {
    Policy policy = policy_;
    for (const Part& part : parts) {
      std::erase_if(policy.parts, [&](const Part& own) { return own.name == part.name; });
      policy.parts.push_back(part);
    }
    return solve(model_, options, policy, techniques());
  }

  /// Solves smaller models from scratch, for the lessons. One that beats the best of `result` joins it.
  void sample(Result& result) {
    std::vector<std::string> ignored;
    const Model whole = minimisation_of(model_, ignored);
    Scene scene(whole, options_.seed);
    if (scene.open_integers.empty()) return;
    const Deadline end = options_.deadline.within(sampling_share * horizon_);
    const Policy teacher{{lns::to_part({.share = 0.5, .work = improvement_.work / 4, .demonstrates = true})}};
    const double slice = std::max(shortest_sample, sampling_share * horizon_ / samples_wanted);
    int made = 0;
    while (!end.expired() && made < 10 * samples_wanted && !is_full(diving_) && !is_full(imitation_)) {
      const Arm& arm = arms()[scene.random() % arms().size()];
      if (arm.needs != Arm::Needs::nothing) continue;
      scene.solutions = {result.solutions[made++ % result.solutions.size()]};
      const double size = std::uniform_real_distribution(least_free, most_free)(scene.random);
      const Restriction part(whole, arm.choose(scene, size).ranges);
      const Solved solved = solve(part.model(),
                                  {.deadline = end.within(slice),
                                   .gap = options_.gap / 10,
                                   .seed = options_.seed + made,
                                   .memory_bytes = options_.memory_bytes,
                                   .pool = pool_size,
                                   .recording = true},
                                  teacher, techniques());
      if (solved.result.solutions.empty()) continue;
      teach(part.model(), solved);
      keep_if_best(part.expand(solved.result.solutions.front()), whole, result);
    }
    say(fmt::format("Self-training: made {} smaller models", made));
  }

  void teach(const Model& part, const Solved& solved) {
    const std::vector<Pooled> pool = pooled_forms(part, solved.result.solutions);
    diving::teach(part, pool, solved.relaxation, std::nullopt, diving_);
    lns::teach(part, pool, solved.notes, solved.relaxation, imitation_);
  }

  void keep_if_best(std::vector<double> x, const Model& whole, Result& result) const {
    if (whole.objective(x) >= whole.objective(result.solutions.front()) ||
        !worst_violation(whole, x).acceptable())
      return;
    result.trace.push_back({options_.deadline.elapsed(), model_.objective(x), result.bound});
    result.solutions.insert(result.solutions.begin(), std::move(x));
  }

  std::vector<Part> fit() {
    std::vector<Part> parts{lns::to_part(improvement_)};
    if (diving_.examples.empty()) return parts;
    try {
      parts[0].tensors.merge(
          fit_network(std::move(imitation_), fitting_share * horizon_, options_.deadline).tensors);
      Part dive = diving::Variant{.work = 4 * improvement_.work}.to_part();
      dive.tensors.merge(
          fit_network(std::move(diving_), fitting_share * horizon_, options_.deadline).tensors);
      parts.push_back(std::move(dive));
    } catch (const std::runtime_error& error) {
      // The solutions in hand are worth more than the networks.
      if (!options_.deadline.expired())
        warnings_.push_back(fmt::format("self-training fitted no network: {}", error.what()));
    }
    return parts;
  }

  /// The later search, with what the earlier one found, proved and spent.
  [[nodiscard]] Result joined(const Result& earlier, Result later) const {
    if (later.status == Status::infeasible || later.status == Status::unbounded) return later;
    const double sign = model_.maximize ? -1 : 1;
    if (!earlier.trace.empty())
      std::erase_if(later.trace, [&](const TracePoint& point) {
        return sign * point.objective >= sign * earlier.trace.back().objective;
      });
    later.trace.insert(later.trace.begin(), earlier.trace.begin(), earlier.trace.end());
    if (earlier.bound && (!later.bound || sign * *earlier.bound > sign * *later.bound))
      later.bound =
          later.objective ? sign * std::min(sign * *earlier.bound, sign * *later.objective) : earlier.bound;
    if (later.objective && later.bound) later.gap = relative_gap(*later.objective, *later.bound);
    if (const Gap gap{.relative = options_.gap, .offset = sign * model_.offset};
        later.objective && later.bound &&
        gap.closed(sign * *later.objective - gap.offset, sign * *later.bound - gap.offset))
      later.status = Status::optimal;
    later.nodes += earlier.nodes;
    for (const PartUsage& usage : earlier.parts)
      if (const auto same = std::ranges::find(later.parts, usage.name, &PartUsage::name);
          same != later.parts.end())
        *same = {usage.name, usage.calls + same->calls, usage.seconds + same->seconds};
    later.warnings.insert(later.warnings.end(), warnings_.begin(), warnings_.end());
    for (const std::string& warning : warnings_) say("warning: " + warning);
    return later;
  }

  const Model& model_;
  const SolveOptions& options_;
  Policy policy_;
  double horizon_;
  Improvement improvement_;
  nn::Lesson diving_, imitation_;
  std::vector<std::string> warnings_;
};

}  // namespace

Result solve_self_trained(const Model& model, const SolveOptions& options, const Policy& policy) {
  if (options.deterministic || options.relax)
    throw InputError(options.relax
                         ? "--self-train needs the integers that --continuous drops"
                         : "--self-train divides its time by the clock, so it cannot be --deterministic");
  validate(model);
  if (const std::optional<std::string> mismatch = family_mismatch(policy.family, model))
    throw InputError(fmt::format(
        "this model is unlike the policy's family, so self-train without the policy: {} in training",
        *mismatch));
  return SelfTraining(model, options, policy).run();
}

}  // namespace dejamip
