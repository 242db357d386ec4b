#include "engines/warm_lp.hpp"

#include <optional>

#include "engines/native/lp/simplex.hpp"

namespace dejamip {

using namespace native;

struct WarmLp::State {
  Workspace workspace;
  Problem problem;
  std::optional<Simplex> simplex;
  Basis basis;  ///< Of the last optimum.
  std::vector<double> scales;
  Relaxation solution;

  LpStatus run(const Deadline& deadline) {
    simplex->load(basis);
    const int size = std::max(1, std::min(problem.rows, problem.columns));
    const int batch = static_cast<int>(std::clamp(2e8 / size / size, 50.0, 2000.0));
    LpStatus status = LpStatus::pivot_limit;
    for (int pivots = 0;
         status == LpStatus::pivot_limit && pivots < 1000 + 50 * (problem.rows + size) && !deadline.expired();
         pivots += batch)
      status = simplex->reoptimize(batch);
    return status;
  }
};

WarmLp::WarmLp() : state_(std::make_unique<State>()) {}
WarmLp::WarmLp(WarmLp&&) noexcept = default;
WarmLp& WarmLp::operator=(WarmLp&&) noexcept = default;
WarmLp::~WarmLp() = default;

WarmLp::End WarmLp::solve(const Model& model, const Deadline& deadline) {
  auto& [workspace, problem, simplex, basis, scales, solution] = *state_;
  for (int j = 0; j < model.column_count(); ++j)
    if (model.lower[j] > model.upper[j]) return End::infeasible;
  workspace.arena.rewind({});
  workspace.deadline = &deadline;
  problem = make_root(model, model.row_count(), workspace);
  simplex.emplace(problem, workspace);
  std::erase_if(basis.rows, [&](int i) { return i >= model.row_count(); });
  LpStatus status = state_->run(deadline);
  if (status == LpStatus::failed && !basis.columns.empty()) {
    basis = {};
    status = state_->run(deadline);
  }
  workspace.deadline = nullptr;
  if (status != LpStatus::optimal)
    return status == LpStatus::pruned      ? End::infeasible
           : status == LpStatus::unbounded ? End::unbounded
                                           : End::unknown;

  basis = simplex->basis();
  solution = {simplex->point(), std::vector<double>(model.column_count()),
              std::vector<double>(model.row_count())};
  for (int j = 0; j < model.column_count(); ++j) solution.reduced_costs[j] = simplex->reduced_cost(j);
  scales.resize(model.row_count());
  for (const int i : basis.rows)
    solution.duals[i] = (scales[i] = row_scale(model.rows[i])) * simplex->dual(i);
  return End::optimal;
}

const Relaxation& WarmLp::solution() const { return state_->solution; }
double WarmLp::objective() const { return state_->simplex->objective(); }
bool WarmLp::is_basic(int column) const { return state_->simplex->positions()[column] >= 0; }
bool WarmLp::is_tight(int row) const { return state_->simplex->slots()[row] >= 0; }
double WarmLp::operations() const { return state_->workspace.operations; }

std::vector<Entry> WarmLp::tableau_row(int column) const {
  std::vector<Entry> multipliers = state_->simplex->multipliers(column);
  for (auto& [i, value] : multipliers) value *= state_->scales[i];
  return multipliers;
}

}  // namespace dejamip
