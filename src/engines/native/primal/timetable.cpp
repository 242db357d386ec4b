#include "engines/native/primal/timetable.hpp"

#include <algorithm>

namespace dejamip::native {
namespace {

constexpr std::array usual_turns{
    Heuristic::rins, Heuristic::guided_dive, Heuristic::rens,         Heuristic::pseudocost_dive,
    Heuristic::rins, Heuristic::upward_dive, Heuristic::local_search, Heuristic::lock_dive};
/// No advice may starve the search for a proof.
constexpr double largest_advised_share = 0.7;

}  // namespace

Timetable::Timetable(const Task& task) {
  if (HeuristicScheduler* scheduler = task.hooks.heuristics.get()) {
    for (std::size_t k = 0; k < advice_.size(); ++k) {
      advice_[k] = scheduler->advise(native_engine().name, heuristic_names[k]);
      looks_at_nodes_ |= advice_[k].suits != nullptr;
    }
    if (scheduler->interest() != HeuristicScheduler::Interest::none) listener_ = scheduler;
    looks_at_nodes_ |= listener_ != nullptr;
    wants_extra_runs_ = scheduler->interest() == HeuristicScheduler::Interest::extra_runs;
  }
  // A heuristic of rate r joins r passes over the usual turns, evenly spaced. The keenest go first.
  constexpr int passes = HeuristicAdvice::highest_rate;
  for (int pass = 0; pass < passes; ++pass)
    for (const Heuristic heuristic : usual_turns)
      if (const int rate = advice(heuristic).tree; (pass + 1) * rate / passes > pass * rate / passes)
        turns_.push_back(heuristic);
}

double Timetable::share(double usual) const {
  const double advised = usual * (1.0 * turns_.size() / usual_turns.size());
  return std::min(advised, std::max(usual, largest_advised_share));
}

void Timetable::note(Heuristic heuristic, HeuristicTrial trial) const {
  if (listener_ == nullptr) return;
  trial.engine = native_engine().name;
  trial.heuristic = heuristic_names[static_cast<int>(heuristic)];
  listener_->note(trial);
}

}  // namespace dejamip::native
