#include "train/train.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "train/measures.hpp"
#include "train/probe.hpp"
#include "train/race.hpp"

namespace dejamip {
namespace {

// Shares of the budget.
constexpr double probing_share = 0.25, least_turn_share = 0.08, dropping_share = 0.06;
constexpr double most_confirming_share = 0.3, closing_share = 0.02, survey_share = 0.1;
/// Of what is left, for the first solves of the instances that an older policy has not seen.
constexpr double updating_share = 0.4;
/// Each round of turns leaves time for the next, as if for one more learner of this weight.
constexpr double spare_weight = 2;
constexpr std::size_t most_capped_confirming = 2;

class Trainer {
 public:
  Trainer(std::vector<Instance>& instances, std::span<Learner* const> learners, Executor& executor,
          const TrainOptions& options)
      : lab_(instances, executor, options), learners_(learners), options_(options), instances_(instances) {
    for (Learner* learner : learners) races_.emplace_back(lab_, *learner);
    // Refitting may have to read the held-back instances, as the screening before now did.
    end_ = options.budget * (1 - closing_share) - lab_.now() * lab_.split().confirm.size() / instances.size();
  }

  Training run() {
    if (options_.from) {
      inherit(*options_.from);
    } else {
      best_ = probe(lab_, learners_, std::min(end_, lab_.now() + probing_share * options_.budget));
    }
    if (options_.confirm || !options_.from) search();
    lab_.cancel_all();
    require_usable_instances();
    add_kept_parts();
    // The parts of an older policy have won on more instances than a few new ones can overrule.
    if (!options_.from) drop_needless_parts(lab_, best_, confirmation_start());

    Training training;
    const Contender finalist = best_;
    if (options_.confirm && !best_.parts.empty()) {
      training.confirmation = confirm(lab_, best_, baseline_, end_);
      for (const int i : lab_.split().confirm)
        if (const Run *ours = lab_.find(best_, i), *theirs = lab_.find(baseline_, i);
            ours != nullptr && theirs != nullptr)
          training.held_back.push_back({instances_[i].name(), *ours, *theirs});
      if (!training.confirmation->won) {
        std::erase_if(best_.parts, [&](const auto& part) { return !options_.keeps(part.first); });
        best_.parts.insert(baseline_.parts.begin(), baseline_.parts.end());
      }
    }
    if (options_.survey) training.solve_seconds = survey();
    training.policy = lab_.final_policy(best_);
    for (const Race& race : races_) training.fates.push_back(fate(race, finalist));
    training.solves = lab_.solves();
    training.seconds = lab_.now();
    return training;
  }

 private:
  /// Solves the new instances with the older policy, and lets each of its parts learn from them.
  void inherit(const Policy& earlier) {
    for (const Part& part : earlier.parts) baseline_ = baseline_.with(part.name, unchanged(part));
    const Examples examples = lab_.evidence(baseline_, {}).examples;
    run_collection(lab_, "the older policy", {{examples.rbegin(), examples.rend()}}, baseline_,
                   lab_.now() + updating_share * (end_ - lab_.now()));
    best_ = baseline_;
    for (const Part& part : earlier.parts) {
      const auto learner = std::ranges::find(learners_, part.name, &Learner::name);
      if (learner != learners_.end())
        best_ = best_.with(part.name, (*learner)->inherit(part, lab_.evidence(baseline_, part.name)));
    }
  }

  [[nodiscard]] double confirmation_start() const {
    if (!options_.confirm) return end_;
    const double pair = lab_.typical_seconds(best_) + lab_.typical_seconds(baseline_);
    // Where every run goes to its cap, more would take the time that finding good solutions needs.
    const bool capped = options_.goal == Goal::primal && !lab_.evidence(best_, {}).finishes;
    const std::size_t instances =
        capped ? std::min(lab_.split().confirm.size(), most_capped_confirming * lab_.slots())
               : lab_.split().confirm.size();
    const double needed = pair * (1 + 1.5 * instances / lab_.slots());
    return end_ - best_.study_seconds() -
           std::min(needed + closing_share * options_.budget, most_confirming_share * options_.budget);
  }

  [[nodiscard]] double search_end() const {
    return confirmation_start() - (best_.parts.size() > 1 ? dropping_share * options_.budget : 0);
  }

  /// The learners take turns, cheapest lever first, until time is up or none has anything left to try.
  void search() {
    for (bool busy = true, first = true; busy; first = false) {
      busy = first;
      for (std::size_t k = 0; k < races_.size(); ++k) {
        const double now = lab_.now(), until = search_end();
        if (now + 2 * (options_.from ? best_.study_seconds() : 0) >= until) return;
        if (first && learners_[k]->waits(options_.goal)) continue;
        double weights = spare_weight;
        for (const Learner* later : learners_.subspan(k)) weights += later->weight(options_.goal);
        const double turn = std::max((until - now) * learners_[k]->weight(options_.goal) / weights,
                                     least_turn_share * options_.budget);
        if (races_[k].take_turn(best_, std::min(now + turn, until), until)) busy = true;
      }
    }
    lab_.say("Nothing is left to try");
  }

  /// The runs that are cut short are the slow ones, so no times are given if those are over a tenth.
  std::vector<std::optional<double>> survey() {
    std::set<int> started;
    const double until =
        std::min(end_ - 3 * best_.study_seconds(), lab_.now() + survey_share * options_.budget);
    for (int i = instances_.size() - 1; i >= 0 && lab_.now() < until; --i) {
      if (!lab_.usable(i) || lab_.find(best_, i, lab_.horizon()) != nullptr) continue;
      if ((lab_.has_room() || lab_.wait(until)) && lab_.start(best_, i, lab_.horizon())) started.insert(i);
    }
    while (lab_.wait(until)) continue;
    lab_.cancel_all();
    std::vector<std::optional<double>> seconds(instances_.size());
    int timed = 0, cut_short = 0;
    for (int i = 0; i < instances_.size(); ++i) {
      const Run* run = lab_.find(best_, i, lab_.horizon());
      if (!lab_.usable(i) || (run == nullptr && !started.contains(i))) continue;
      ++(run != nullptr && run->finished() ? timed : cut_short);
      if (run != nullptr) seconds[i] = lab_.score(*run, i);
    }
    if (options_.goal != Goal::proof || 9 * cut_short > timed) std::ranges::fill(seconds, std::nullopt);
    return seconds;
  }

  void require_usable_instances() const {
    if (options_.confirm && std::ranges::none_of(lab_.split().select, [&](int i) { return lab_.usable(i); }))
      throw InputError(
          "every instance that was solved is infeasible or unbounded, so there is nothing to learn");
  }

  void add_kept_parts() {
    for (Race& race : races_) {
      const std::string_view name = race.learner().name();
      if (!options_.keeps(name)) continue;
      const auto held = best_.parts.find(name);
      std::optional<Candidate> candidate = held != best_.parts.end() ? held->second : race.favourite(best_);
      for (const std::string_view variant : race.learner().variants())
        if (candidate && std::ranges::count(options_.keep, fmt::format("{}.{}", name, variant)) > 0)
          candidate = race.learner().as_variant(*std::move(candidate), variant, lab_.evidence(best_, name));
      if (candidate) best_ = best_.with(name, *candidate);
    }
  }

  [[nodiscard]] std::optional<double> factor_of(std::string_view part) const {
    const Contender others = best_.without(part);
    std::vector<double> gains;
    for (int i = 0; i < instances_.size(); ++i)
      if (const Run *with = lab_.find(best_, i), *without = lab_.find(others, i);
          with != nullptr && without != nullptr && lab_.usable(i))
        gains.push_back(lab_.gain(*without, *with, i));
    return gains.empty() ? std::nullopt : std::optional(std::exp(Estimate(gains).mean));
  }

  [[nodiscard]] Fate fate(const Race& race, const Contender& finalist) const {
    const std::string name(race.learner().name());
    if (const auto part = best_.parts.find(name); part != best_.parts.end())
      return {name, Fate::Kind::kept,
              part->second.label + (options_.keeps(name) ? ", as asked" : "") +
                  (lab_.has_failed(name, part->second) ? ", but a fit of its network gave nothing" : ""),
              factor_of(name)};
    if (finalist.parts.contains(name)) return {name, Fate::Kind::lost, "its gain was not confirmed"};
    if (race.tried() > 0)
      return {name, Fate::Kind::lost, fmt::format("no clear gain from the {} raced", race.tried())};
    const std::string excuse = race.learner().excuse();
    return {name, Fate::Kind::not_tried, excuse.empty() ? "the budget ran out first" : excuse};
  }

  Lab lab_;
  std::span<Learner* const> learners_;
  const TrainOptions& options_;
  const std::vector<Instance>& instances_;
  std::vector<Race> races_;
  double end_;
  Contender baseline_, best_;
};

}  // namespace

Training train(std::vector<Instance>& instances, std::span<Learner* const> learners, Executor& executor,
               const TrainOptions& options) {
  if (const int fewest = options.confirm ? fewest_instances : 1; instances.size() < fewest)
    throw InputError(fmt::format(
        "training needs at least {} different, readable instances and has {}; twenty or more work best",
        fewest, instances.size()));
  Training training = Trainer(instances, learners, executor, options).run();
  training.instances = instances.size();
  return training;
}

}  // namespace dejamip
