#include "solve/primal/improver.hpp"

#include <algorithm>
#include <cmath>

#include "engines/local_search.hpp"
#include "solve/primal/advice.hpp"

namespace dejamip {
namespace {

constexpr int fewest_rows_for_peer = 1000;
constexpr double peer_work_factor = 3;
constexpr std::size_t remembered_solutions = 12;
/// A local search touches about this many entries in one unit of work.
constexpr double entries_per_work = 3e8;

}  // namespace

Improver::Improver(const Task& task, WorkingModel& working, const Improvement& advice,
                   std::vector<double> expected)
    : task_(plain_task(task, task.model)),
      working_(working),
      advice_(advice),
      first_model_(working.current()),
      scene_(*first_model_, task.seed),
      bandit_(advice.past, advice.work),
      plain_(task.model.is_plain()),
      has_binaries_(
          std::ranges::any_of(scene_.open_integers, [&](int j) { return task.model.is_binary(j); })) {
  // One step gains far less than the whole search has to.
  task_.limits.gap.relative /= 10;
  if (expected.size() == task.model.column_count() &&
      std::ranges::all_of(expected, [](double value) { return std::isfinite(value); }))
    scene_.expected = std::move(expected);
  // Local branching searches the whole model, and seldom repays that except as a teacher.
  bandit_.favour(std::ranges::find(arms(), local_branching_arm, &Arm::name) - arms().begin(),
                 advice.demonstrates ? 10 : 0.2);
}

void Improver::catch_up() {
  if (task_.incumbents.objective() >= objective_) return;
  Incumbents::Solution best = *task_.incumbents.best();
  objective_ = best.objective;
  spent_at_last_gain_ = spent_;
  remember(std::move(best.x));
}

void Improver::remember(std::vector<double> x) {
  scene_.solutions.insert(scene_.solutions.begin(), std::move(x));
  if (scene_.solutions.size() > remembered_solutions) scene_.solutions.pop_back();
  scene_.changes.clear();
}

bool Improver::is_usable(const Arm& arm) const {
  if (arm.for_peer && plain_ && scene_.model.row_count() < fewest_rows_for_peer) return false;
  switch (arm.needs) {
    case Arm::Needs::nothing: return true;
    case Arm::Needs::continuous_columns: return scene_.open_columns.size() > scene_.open_integers.size();
    case Arm::Needs::binaries: return has_binaries_;
    case Arm::Needs::plain_model: return plain_;
    case Arm::Needs::relaxation: return plain_ && (scene_.relaxation.known() || spent_ >= next_lp_attempt_);
    case Arm::Needs::solutions: return scene_.solutions.size() > 1;
    case Arm::Needs::dive: return !scene_.expected.empty();
    case Arm::Needs::network: return advice_.predict != nullptr;
  }
  return false;
}

bool Improver::prepare(const Arm& arm) {
  const bool wants_lp = arm.needs == Arm::Needs::relaxation || arm.needs == Arm::Needs::network;
  if (wants_lp && !scene_.relaxation.known() && spent_ >= next_lp_attempt_) {
    // An LP may take longer than many steps, so it gets a slice of time, and a longer one later.
    const double slice = 10 * advice_.work + spent_ / 2;
    const Deadline& deadline = task_.limits.deadline;
    scene_.relaxation = working_.relaxation(task_.deterministic ? deadline : deadline.within(slice));
    next_lp_attempt_ = spent_ + 2 * slice;
    scene_.changes.clear();
  }
  if (arm.needs == Arm::Needs::relaxation) return scene_.relaxation.known();
  if (arm.needs == Arm::Needs::network && scene_.changes.empty()) {
    scene_.changes = advice_.predict(scene_.relaxation, scene_.solutions);
    scene_.changes.resize(task_.model.column_count());
    for (double& chance : scene_.changes) chance = chance > 0 ? std::min(chance, 1.0) : 0;
  }
  return true;
}

/// Once it has stalled, about as often as that has led anywhere.
bool Improver::should_go_sideways() {
  const double odds = std::min(0.8, (1.0 + 2 * sideways_moves_) / (2 + sideways_tries_));
  return spent_ - spent_at_last_gain_ > 5 * advice_.work && std::bernoulli_distribution(odds)(scene_.random);
}

/// Searches without showing the incumbent, and moves to any other solution that is as good. Many models have
/// plateaus, whose far side has better neighbours.
Searched Improver::go_sideways(const Task& task, const SubMip& sub_mip) {
  Incumbents found(task.model);
  const Task blind{.model = task.model,
                   .incumbents = found,
                   .limits = task.limits,
                   .cutoff = objective_ + task.limits.gap.allowance(objective_),
                   .deterministic = task.deterministic,
                   .seed = task.seed};
  const Searched searched = search_sub_mip(blind, sub_mip);
  ++sideways_tries_;
  std::optional<Incumbents::Solution> best = found.best();
  if (!best || best->objective > objective_ + 1e-9 * std::abs(objective_) || !task.incumbents.offer(best->x))
    return searched;
  if (std::ranges::any_of(scene_.open_integers, [&](int j) { return best->x[j] != scene_.incumbent()[j]; }) &&
      task.incumbents.objective() >= objective_) {
    ++sideways_moves_;
    remember(std::move(best->x));
  }
  return searched;
}

Searched Improver::search(const Arm& arm, double size, double work) {
  const std::shared_ptr<const Model> model = working_.current();
  Task task = plain_task(task_, *model);
  task.seed = static_cast<unsigned>(scene_.random());
  if (arm.choose == nullptr) {
    const double cutoff = objective_ - task.limits.gap.allowance(objective_);
    const auto found =
        native::local_search(*model, scene_.incumbent(), cutoff, work / 3 * entries_per_work, task.seed);
    if (found.x) task.incumbents.offer(*found.x);
    return {.work = work_per_node(*model) + found.operations / entries_per_work};
  }
  SubMip sub_mip = arm.choose(scene_, size);
  sub_mip.work = arm.for_peer ? peer_work_factor * work : work;
  sub_mip.brief = true;
  sub_mip.most_native_rows = arm.for_peer ? 0 : most_native_rows_;
  if (should_go_sideways()) return go_sideways(task, sub_mip);
  sub_mip.guide = scene_.incumbent();
  return search_sub_mip(task, sub_mip);
}

bool Improver::step() {
  catch_up();
  if (scene_.solutions.empty() || scene_.open_integers.empty() || task_.limits.deadline.expired())
    return false;
  const Metered metered(advice_.meter);
  std::vector<int> usable;
  for (int arm = 0; arm < arms().size(); ++arm)
    if (is_usable(arms()[arm])) usable.push_back(arm);
  const int arm = bandit_.choose(usable, scene_.random);
  if (!prepare(arms()[arm])) return true;
  metered.count();

  // The longer nothing is found, the larger a neighbourhood must be to hold anything.
  const double work = advice_.work + spent_ / 300 + (spent_ - spent_at_last_gain_) / 30;
  const Deadline clock;
  const Searched searched = search(arms()[arm], bandit_.size(arm), work);
  const double time = task_.deterministic ? searched.work : clock.elapsed();
  const double rise = objective_ - task_.incumbents.objective();
  spent_ += time;
  // With so few integers free, it is the LP that was too much for a dense inverse.
  if (searched.rows_if_stuck >= fewest_rows_for_peer && bandit_.size(arm) < 0.07 &&
      arms()[arm].name != local_branching_arm)
    most_native_rows_ = searched.rows_if_stuck * 9 / 10;
  bandit_.observe(arm, time, rise > task_.limits.gap.allowance(objective_) / 10 ? rise : 0,
                  searched.exhausted);
  catch_up();
  if (rise > 0 && advice_.on_demonstration && arms()[arm].name == local_branching_arm)
    advice_.on_demonstration(scene_.solutions);
  return true;
}

}  // namespace dejamip
