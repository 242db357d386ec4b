#include "train/race.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "train/workbench.hpp"

namespace dejamip {
namespace {

/// The gain that earns a duel time past the end of its turn.
constexpr double clear_lead = 0.2;
/// Of a turn. Races can go on in the next one, and are worthless without good examples.
constexpr double collecting_share = 0.65;
constexpr double shortest_collecting_solve = 0.3;
constexpr std::size_t most_dropping_instances = 12;

}  // namespace

void run_collection(Lab& lab, std::string_view who, const Collection& collection, const Contender& best,
                    double end) {
  const double start = lab.now(), share = (end - start) * lab.slots() / collection.instances.size();
  const double cap = std::min(lab.horizon(), std::max(share, shortest_collecting_solve));
  lab.say(fmt::format("{}: collecting from up to {} instances, {:.3g} s each", who,
                      collection.instances.size(), cap));
  for (const Instance* instance : collection.instances) {
    if (!lab.has_room() && !lab.wait(end)) break;
    lab.start_collecting(best, collection.helper, *instance, cap);
  }
  while (lab.wait(end + std::min(end - start, 2 * cap))) continue;
}

bool Race::collect(const Contender& best, double turn_end) {
  const double end = std::lerp(lab_.now(), turn_end, collecting_share);
  const std::optional<Collection> collection = learner_.collect(lab_.evidence(best, learner_.name()));
  const bool collects = collection && !collection->instances.empty();
  if (collects) run_collection(lab_, learner_.name(), *collection, best, end);
  Workbench workbench(lab_, best, learner_.name());
  return learner_.experiment(lab_.evidence(best, learner_.name()), workbench, end) || collects;
}

void Race::update(Duel& duel, const Contender& best) {
  const Contender rival = best.with(learner_.name(), duel.candidate);
  if (std::string holder = best.describe(); holder != duel.holder) {
    duel.holder = std::move(holder);
    duel.order = duel_order(lab_, best, rival, orders_++);
  }
  duel.standing = compare(lab_, best, rival, duel.order);
  if (lab_.has_failed(learner_.name(), duel.candidate))
    duel.standing = {Verdict::lost, Estimate(std::array{-1.0})};
  if (duel.standing.gain.count > 0 && !std::exchange(duel.counted, true)) ++tried_;
}

bool Race::settle_one(Contender& best) {
  for (Duel& duel : duels_) update(duel, best);
  const auto found =
      std::ranges::find_if(duels_, [](const Duel& duel) { return duel.standing.verdict != Verdict::open; });
  if (found == duels_.end()) return false;
  const Duel duel = std::move(*found);
  duels_.erase(found);

  const Estimate& gain = duel.standing.gain;
  learner_.observe(duel.candidate.label, gain.mean);
  if (gain.mean > favourite_gain_) {
    favourite_gain_ = gain.mean;
    favourite_ = duel.candidate;
  }
  Contender rival = best.with(learner_.name(), duel.candidate);
  if (duel.standing.verdict == Verdict::lost) {
    lab_.cancel(rival);
    lab_.forget(learner_.name(), duel.candidate);
    return true;
  }
  lab_.say(fmt::format("{}: {} is {:.2f}x better on {} instances", learner_.name(), duel.candidate.label,
                       std::exp(gain.mean), gain.count));
  lab_.cancel(best);
  best = std::move(rival);
  return true;
}

/// Gives each duel its next run before any gets a further one. Returns false if no duel may go on.
bool Race::start_runs(bool overtime) {
  bool going = false;
  for (std::size_t depth = 0; depth <= lab_.slots(); ++depth)
    for (const Duel& duel : duels_) {
      const auto& [verdict, gain, wanted] = duel.standing;
      if (depth >= wanted.size() || (overtime && gain.count > 0 && gain.mean < clear_lead)) continue;
      going = true;
      if (lab_.has_room()) lab_.start(wanted[depth].contender, wanted[depth].instance, wanted[depth].cap);
    }
  return going;
}

bool Race::take_turn(Contender& best, double turn_end, double until) {
  bool busy = collect(best, turn_end);
  bool overtime = false;
  while (true) {
    if (settle_one(best)) continue;
    // A turn always gets its first candidates, or a slow collection would have been for nothing.
    if (!overtime && duels_.size() < lab_.slots())
      if (std::optional<Candidate> candidate = learner_.propose(lab_.evidence(best, learner_.name()))) {
        if (candidate->study && lab_.now() + 3 * candidate->study->seconds > until) {
          if (!favourite_) favourite_ = std::move(candidate);  // For a user who insists on the part.
          continue;
        }
        duels_.push_back({std::move(*candidate)});
        busy = true;
        continue;
      }
    if (!start_runs(overtime) || !lab_.wait(until)) return busy;
    busy = true;
    overtime = lab_.now() >= turn_end;
  }
}

std::optional<Candidate> Race::favourite(const Contender& best) {
  if (favourite_) return favourite_;
  if (!duels_.empty()) return duels_.front().candidate;
  return learner_.propose(lab_.evidence(best, learner_.name()));
}

bool does_as_well(Lab& lab, const Contender& holder, const Contender& rival, std::size_t most_instances,
                  double until) {
  std::vector<int> order = duel_order(lab, holder, rival, 0);
  order.resize(std::min(order.size(), most_instances));
  Standing standing;
  do {
    standing = compare(lab, holder, rival, order, Burden::holder);
    for (const auto& [contender, instance, cap] : standing.wanted)
      if (lab.has_room()) lab.start(contender, instance, cap);
  } while (standing.verdict == Verdict::open && lab.wait(until));
  lab.cancel_all();
  return standing.verdict == Verdict::won;
}

void drop_needless_parts(Lab& lab, Contender& best, double until) {
  const Contender whole = best;
  for (const auto& [name, candidate] : whole.parts) {
    if (best.parts.size() < 2) return;  // The confirmation tests the last one.
    if (lab.options().keeps(name) ||
        !does_as_well(lab, best, best.without(name), most_dropping_instances, until))
      continue;
    lab.say(fmt::format("{}: dropped, since the other parts do as well without it", name));
    best = best.without(name);
  }
}

}  // namespace dejamip
