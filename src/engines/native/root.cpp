#include "engines/native/root.hpp"

#include <numeric>

#include "engines/native/primal/turns.hpp"
#include "engines/native/tree/domain.hpp"

namespace dejamip::native {
namespace {

constexpr int most_tableau_rows = 100;
constexpr double restart_share = 0.25;

int open_integers(const Model& model) {
  int count = 0;
  for (int j = 0; j < model.column_count(); ++j)
    count += model.is_integer(j) && model.lower[j] < model.upper[j];
  return count;
}

}  // namespace

Root::Root(Worker& worker, double bound)
    : worker_(worker), model_(worker.goal.stage.model), first_cut_(model_.row_count()), bound_(bound) {
  worker.on_poll = [this] { worker_.report(worker_.tally, bound_, worker_.operations); };
}

Root::Verdict Root::solve(bool may_restart) {
  const auto ended = [&] { return worker_.stop ? Verdict::stopped : Verdict::closed; };
  const int integers = open_integers(model_);
  if (!tighten_bounds()) {
    bound_ = infinity;
    return Verdict::closed;
  }
  lp_ = make_lp();
  if (!lp_->simplex.start([&] { return !worker_.may_go_on(lp()); })) {
    if (!worker_.stop) worker_.stop = Stop::gave_up;
    return Verdict::stopped;
  }
  if (!optimise()) return ended();
  if (integers == 0) return Verdict::branch;

  // The first LP sets the scale of what the root may spend.
  const double keenness = worker_.options.heuristic_share / usual_heuristic_share;
  const double effort = keenness * (worker_.operations + 2e5);
  run_at_root(Heuristic::local_search, worker_, lp(), effort);
  run_at_root(Heuristic::first_dive, worker_, lp(), 2 * effort);
  if (!optimise() || !cut()) return ended();
  const double budget = 2 * (effort + 0.3 * keenness * cut_operations_);
  if (model_.row_count() > first_cut_) run_at_root(Heuristic::upward_dive, worker_, lp(), budget);
  run_at_root(Heuristic::rens, worker_, lp(), budget);
  for (const Heuristic heuristic : {Heuristic::pseudocost_dive, Heuristic::lock_dive})
    if (worker_.guide.empty()) run_at_root(heuristic, worker_, lp(), budget);
  for (int tries = 0; tries < 3; ++tries)
    if (!run_at_root(Heuristic::rins, worker_, lp(), budget)) break;
  if (!optimise()) return ended();
  fix_columns();
  if (may_restart && open_integers(model_) < (1 - restart_share) * integers && !worker_.must_stop())
    return Verdict::restart;
  replace_cuts({});  // Makes the fixings part of the problem, so that no open node need store them.
  return Verdict::branch;
}

std::unique_ptr<Root::Lp> Root::make_lp() {
  spare_.rewind({});
  return std::make_unique<Lp>(model_, first_cut_, Workspace{std::exchange(spare_, {}), worker_.deadline});
}

/// Takes the implied bounds of integers, and of continuous columns that have none: proofs and cuts need them.
bool Root::tighten_bounds() {
  for (int j = 0; j < model_.column_count(); ++j)
    if (model_.lower[j] > model_.upper[j]) return false;
  const Arena::Scope scope(worker_.arena);
  const Problem problem = make_root(model_, first_cut_, worker_);
  Domain domain(problem, worker_);
  if (!domain.propagate()) return false;
  for (const int j : domain.changed()) {
    const double margin = model_.is_integer(j) ? 0 : 1e-7;
    if (model_.is_integer(j) || (std::isinf(model_.lower[j]) && domain.lower(j) > -1e6))
      model_.lower[j] = std::max(model_.lower[j], std::min(domain.lower(j) - margin, model_.upper[j]));
    if (model_.is_integer(j) || (std::isinf(model_.upper[j]) && domain.upper(j) < 1e6))
      model_.upper[j] = std::min(model_.upper[j], std::max(domain.upper(j) + margin, model_.lower[j]));
  }
  return true;
}

/// False if that closes the root, or the search must stop.
bool Root::optimise() {
  const LpStatus status = worker_.solve(lp_->simplex);
  if (status == LpStatus::failed && !worker_.stop) worker_.stop = Stop::gave_up;
  bound_ = std::max(bound_, status == LpStatus::pruned ? lp().proven_bound() : lp_->simplex.certify());
  return status == LpStatus::optimal && bound_ < worker_.cutoff;
}

/// Adds rounds of cuts while they move the bound.
bool Root::cut() {
  const Options& options = worker_.options;
  if (options.cut_rounds == 0) return true;
  const double start = worker_.operations, first = lp().objective();
  const Basis first_basis = lp().basis();
  Separator separator(model_, options.cuts, worker_.goal.task.hooks.cut_selection.get());
  double separated = 0;
  // Cuts slow every later pivot, and must close the more of the gap the more they have enlarged the LP.
  const auto size = [&] { return (1.0 + lp_->problem.nonzeros) * (1 + lp().kernel_size()); };
  const auto fall_short = [&, first_size = size()](double leniency) {
    const double due = leniency * options.cut_payoff * std::clamp(size() / first_size - 1, 0.05, 1.0);
    return worker_.cutoff < infinity && lp().objective() - first < due * (worker_.cutoff - first);
  };
  bool open = true;
  for (int round = 0, stalls = 0; open && round < options.cut_rounds && stalls < 5 && !worker_.must_stop();
       ++round) {
    fix_columns();
    const SparseMatrix multipliers = tableau_multipliers();
    if (multipliers.size() == 0) break;
    const std::vector<Cut> cuts = separator.separate({model_, lp().point(), multipliers});
    worker_.operations += 3 * (separator.operations() - std::exchange(separated, separator.operations()));
    if (cuts.empty()) break;
    const double before = lp().objective();
    replace_cuts(cuts);
    open = optimise();
    const double rise = lp().objective() - before;
    const double scale = std::min(worker_.cutoff - lp().objective(), lp().objective() - first);
    stalls = rise > 0.02 * scale + 1e-7 * lp_->problem.cost_unit ? 0 : stalls + 1;
    if (round >= 6 && fall_short(std::min(1.0, 0.1 * round))) break;
  }
  if (open) separator.report_fates(lp().point());
  if (open && model_.row_count() > first_cut_) {
    if (fall_short(1)) {
      Model uncut = worker_.goal.stage.model;
      uncut.lower = model_.lower;
      uncut.upper = model_.upper;
      model_ = std::move(uncut);
      lp_ = make_lp();
      lp_->simplex.load(first_basis);
    } else {
      replace_cuts({});
    }
    open = optimise();
  }
  cut_operations_ = worker_.operations - start;
  return open;
}

/// Of the fractional columns whose Gomory cuts promise to be deepest, in terms of the model's unscaled rows.
SparseMatrix Root::tableau_multipliers() const {
  std::vector<Entry> promise;
  for (const int j : lp().basic_columns()) {
    if (j < 0 || !model_.is_integer(j)) continue;
    const double fraction = lp().value(j) - std::floor(lp().value(j));
    if (fraction > 1e-4 && fraction < 1 - 1e-4)
      promise.push_back({j, fraction * (1 - fraction) / lp().edge_weight(j)});
  }
  std::ranges::stable_sort(promise, std::greater{}, &Entry::value);
  if (promise.size() > most_tableau_rows) promise.resize(most_tableau_rows);
  std::vector<double> scale(model_.row_count());
  for (const int i : lp().basis().rows) scale[i] = row_scale(model_.rows[i]);
  SparseMatrix result;
  for (const Entry& column : promise) {
    std::vector<Entry> multipliers = lp().multipliers(column.index);
    for (auto& [i, value] : multipliers) value *= scale[i];
    result.append(multipliers);
  }
  return result;
}

/// Drops the cuts that are slack, which stay in the separator's pool, and adds `fresh`.
void Root::replace_cuts(const std::vector<Cut>& fresh) {
  const SparseMatrix rows = std::exchange(model_.rows, {});
  const std::vector<double> lower = std::exchange(model_.row_lower, {}),
                            upper = std::exchange(model_.row_upper, {});
  std::vector<int> old_row, same_column(model_.column_count());
  for (int i = 0; i < rows.size(); ++i) {
    if (i >= first_cut_ && lp().slots()[i] < 0) continue;
    model_.add_row(lower[i], rows[i], upper[i]);
    old_row.push_back(i);
  }
  for (const Cut& cut : fresh) model_.add_row(-infinity, cut.entries, cut.upper);
  old_row.resize(model_.row_count(), -1);
  std::iota(same_column.begin(), same_column.end(), 0);
  auto next = make_lp();
  next->simplex.adopt(lp(), same_column.data(), old_row.data());
  spare_ = std::move(lp_->workspace.arena);
  lp_ = std::move(next);
  worker_.tally.events[cuts_added] += fresh.size();
}

void Root::fix_columns() {
  const double cut_off = worker_.fix_by_reduced_costs(lp(), [&](int j, double lower, double upper) {
    lp_->simplex.set_bounds(j, model_.lower[j] = lower, model_.upper[j] = upper);
  });
  worker_.tally.closed_bound = std::min(worker_.tally.closed_bound, cut_off);
}

}  // namespace dejamip::native
