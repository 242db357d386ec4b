#include <Highs.h>

#include <algorithm>
#include <cmath>
#include <future>
#include <thread>

#include "engines/barrier.hpp"
#include "engines/highs/knobs.hpp"
#include "engines/highs/load.hpp"
#include "engines/verdict.hpp"

namespace dejamip {
namespace {

/// By default, HiGHS refuses entries of this size.
constexpr double huge_entry = 1e15;

bool supports(const Model& model) {
  for (int i = 0; i < model.row_count(); ++i)
    for (const Entry& entry : model.rows[i])
      if (std::abs(entry.value) >= huge_entry) return false;
  return model.is_plain();
}

Stop stop_of(HighsModelStatus status) {
  switch (status) {
    case HighsModelStatus::kOptimal:
    case HighsModelStatus::kInfeasible: return Stop::finished;
    case HighsModelStatus::kUnbounded:
    case HighsModelStatus::kUnboundedOrInfeasible: return Stop::unbounded_or_empty;
    case HighsModelStatus::kTimeLimit:
    case HighsModelStatus::kSolutionLimit:  // Also the status for the node limit.
    case HighsModelStatus::kInterrupt: return Stop::limit;
    case HighsModelStatus::kMemoryLimit: return Stop::memory;
    default: return Stop::gave_up;
  }
}

/// One run of HiGHS, which trades solutions with the task's incumbents through callbacks.
class HighsSearch {
 public:
  explicit HighsSearch(const Task& task) : task_(task), is_mip_(task.model.integer_count() > 0) {}

  Outcome run() {
    std::unique_lock lock(mutex_);
    if (abandoned_) return {};
    load(highs_, task_.model);
    for (const auto& [option, value] : highs_options(task_.settings)) set(option, value);
    set_limits();
    if (is_mip_) pass_start();
    highs_.setCallback([this](int type, const std::string&, const HighsCallbackOutput* out,
                              HighsCallbackInput* in, void*) { on_callback(type, *out, in); });
    for (const int type :
         is_mip_ ? std::vector<int>{kCallbackMipSolution, kCallbackMipUserSolution, kCallbackMipInterrupt}
                 : std::vector<int>{kCallbackSimplexInterrupt, kCallbackIpmInterrupt})
      highs_.startCallback(type);
    lock.unlock();
    highs_.run();
    lock.lock();
    if (abandoned_) return {};
    barrier_.rethrow();
    return judge(task_, claim());
  }

  /// What the run has proven so far. From here on it never touches the task, and it ends at its next
  /// callback.
  Outcome abandon() {
    const std::scoped_lock lock(mutex_);
    abandoned_ = true;
    barrier_.rethrow();
    return judge(task_, {.stop = Stop::limit, .bound = bound_, .nodes = nodes_});
  }

 private:
  template <class Value>
  void set(const std::string& option, const Value& value) {
    if (highs_.setOptionValue(option, value) == HighsStatus::kError)
      throw std::logic_error("HiGHS refuses the option " + option);
  }

  void set_limits() {
    const Limits& limits = task_.limits;
    set("threads", task_.threads);
    set("random_seed", static_cast<int>(task_.seed % kHighsIInf));
    set("time_limit", limits.deadline.remaining());
    set("mip_max_nodes", static_cast<int>(std::min<std::int64_t>(limits.nodes, kHighsIInf)));
    // HiGHS has one relative gap. Where a constant makes two, the interrupt callback ends the search instead.
    // The margin keeps the gap closed for the checked objective, which differs in its last digits.
    constexpr double margin = 0.999;
    set("mip_rel_gap", limits.gap.offset == 0 ? margin * limits.gap.relative : 0.0);
    set("mip_abs_gap", margin * limits.gap.absolute);
    if (!task_.strict) return;
    set("mip_feasibility_tolerance", 1e-9);
    set("primal_feasibility_tolerance", 1e-9);
  }

  void pass_start() {
    if (task_.cutoff < task_.incumbents.objective()) {
      cutoff_ = task_.cutoff;
      set("objective_bound", cutoff_);
    } else if (auto best = task_.incumbents.best()) {
      passed_ = best->objective;
      HighsSolution start;
      start.col_value = std::move(best->x);
      start.value_valid = true;
      highs_.setSolution(start);
    }
  }

  void on_callback(int type, const HighsCallbackOutput& out, HighsCallbackInput* in) {
    const std::scoped_lock lock(mutex_);
    const bool interruptible = type != kCallbackMipSolution && type != kCallbackMipUserSolution;
    bool closed = false;
    const bool wanted = !abandoned_ && barrier_.run([&] {
      if (type == kCallbackMipSolution) {
        if (task_.incumbents.has_room_for(out.objective_function_value))
          task_.incumbents.offer(out.mip_solution);
      } else if (type == kCallbackMipUserSolution) {
        pass_better_incumbent(out.mip_primal_bound, *in);
      } else if (type == kCallbackMipInterrupt) {
        bound_ = std::max(bound_, std::min(out.mip_dual_bound, cutoff_));
        nodes_ = out.mip_node_count;
        if (task_.hooks.on_progress) task_.hooks.on_progress({bound_, nodes_});
        closed = task_.limits.gap.closed(to_beat(task_), bound_);
      }
    });
    if (interruptible) in->user_interrupt = !wanted || closed || task_.limits.deadline.expired();
  }

  void pass_better_incumbent(double own, HighsCallbackInput& in) {
    const double shared = task_.incumbents.objective();
    if (!(shared + 1e-9 * (1 + std::abs(shared)) < std::min({own, passed_, cutoff_}))) return;
    auto best = task_.incumbents.best();
    passed_ = best->objective;
    in.user_solution = std::move(best->x);
    in.user_has_solution = true;
    ++taken_;
  }

  Outcome claim() {
    const HighsModelStatus status = highs_.getModelStatus();
    const HighsInfo& info = highs_.getInfo();
    Outcome outcome{.stop = stop_of(status), .counts = {{"incumbents taken", taken_}}};
    if (is_mip_) outcome.nodes = std::max<std::int64_t>(0, info.mip_node_count);
    if (outcome.stop == Stop::unbounded_or_empty) return outcome;
    if (highs_.getSolution().value_valid &&
        (status == HighsModelStatus::kOptimal || info.primal_solution_status == kSolutionStatusFeasible)) {
      outcome.disputed = highs_.getSolution().col_value;
      if (task_.incumbents.has_room_for(info.objective_function_value))
        task_.incumbents.offer(outcome.disputed);
    }
    if (status == HighsModelStatus::kInfeasible) {
      bound_ = infinity;
    } else if (status == HighsModelStatus::kOptimal) {
      bound_ = is_mip_ ? info.mip_dual_bound : info.objective_function_value;
    } else if (is_mip_ && outcome.stop == Stop::limit && info.valid) {
      bound_ = std::max(bound_, info.mip_dual_bound);
    }
    outcome.bound = std::min(bound_, cutoff_);  // Beyond its cutoff, HiGHS reports bounds that are false.
    return outcome;
  }

  const Task& task_;
  bool is_mip_;
  Highs highs_;
  std::mutex mutex_;
  ExceptionBarrier barrier_;
  double cutoff_ = infinity, passed_ = infinity, bound_ = -infinity;
  std::int64_t nodes_ = 0, taken_ = 0;
  bool abandoned_ = false;
};

Outcome run(const Task& task) {
  if (!supports(task.model)) return {};
  if (auto settled = settle_at_sight(task)) return *std::move(settled);
  // HiGHS sizes a scheduler at a thread's first run and refuses any other size there. A new thread lets runs
  // differ in their thread counts, and lets one start inside another's callback.
  const auto search = std::make_shared<HighsSearch>(task);
  std::packaged_task<Outcome()> job([search] { return search->run(); });
  std::future<Outcome> outcome = job.get_future();
  std::jthread thread(std::move(job));

  // HiGHS does not call back from presolve, the root LP or a sub-MIP, which may take minutes.
  constexpr int patience = 10;
  for (int overdue = 0; outcome.wait_for(std::chrono::milliseconds(20)) != std::future_status::ready;) {
    if (!task.limits.deadline.expired() || ++overdue < patience) continue;
    thread.detach();
    return search->abandon();
  }
  return outcome.get();
}

}  // namespace

const Engine& highs_engine() {
  static const Engine engine{"highs", supports, run, highs_knobs(), highs_presets()};
  return engine;
}

}  // namespace dejamip
