#include "engines/scip/handover.hpp"

#include <algorithm>
#include <cmath>

#include "engines/verdict.hpp"

namespace dejamip::scip {
namespace {

/// The work that one subtree may take.
constexpr double work_limit = 0.25;

}  // namespace

Handover::Handover(SCIP* scip, const Problem& problem, const Task& task)
    : scip_(scip), problem_(problem), task_(task) {
  const std::string& columns = choice(scip_engine(), task.settings, "handover");
  if (columns != "off" && task.model.is_plain()) threshold_ = most_columns_ = std::stoi(columns);
}

std::vector<Range> Handover::node_ranges() const {
  std::vector<Range> ranges;
  for (int j = 0; j < task_.model.column_count(); ++j) {
    SCIP_VAR* variable = SCIPvarGetTransVar(problem_.columns()[j]);
    if (!variable) continue;
    // These follow aggregations. A column that SCIP has fixed at infinity keeps its own bounds.
    const double lower = from_scip(scip_, SCIPcomputeVarLbLocal(scip_, variable));
    const double upper = from_scip(scip_, SCIPcomputeVarUbLocal(scip_, variable));
    if (lower == infinity || upper == -infinity) continue;
    // The bounds that SCIP derives for a continuous column hold only within its tolerances.
    if (task_.model.is_integer(j) ||
        (lower == upper && (lower == task_.model.lower[j] || lower == task_.model.upper[j])))
      ranges.push_back({j, lower, upper});
  }
  return ranges;
}

bool Handover::finish_node() {
  const int free_integers = SCIPgetNPseudoBranchCands(scip_);
  if (free_integers > threshold_ || nodes_to_skip_-- > 0) return false;

  const Restriction node(task_.model, node_ranges());
  const Outcome outcome = node.search(task_, [](Task& task) {
    task.limits.work = work_limit;
    task.limits.nodes = unlimited;
    return native_engine().supports(task.model) ? native_engine().run(task) : Outcome{};
  });
  nodes_ += outcome.nodes;
  // Only solutions that the whole model has accepted count towards closing the node.
  const double target = to_beat(task_);
  const bool finished = outcome.stop == Stop::finished &&
                        (outcome.bound >= target || task_.limits.gap.closed(target, outcome.bound));
  if (finished) bound_ = std::min(bound_, outcome.bound);
  adapt(finished, free_integers);
  return finished;
}

/// A failure lowers the threshold and doubles the pause before the next try; a success undoes some of that.
void Handover::adapt(bool finished, int free_integers) {
  ++(finished ? finished_ : failed_);
  failures_in_a_row_ = finished ? 0 : std::min(failures_in_a_row_ + 1, 30);
  nodes_to_skip_ = finished ? 0 : std::int64_t{8} << failures_in_a_row_;
  threshold_ = finished ? std::min<double>(most_columns_, 1.02 * threshold_ + 1) : 0.9 * free_integers;
}

void Handover::add_to(Outcome& outcome) const {
  outcome.nodes += nodes_;
  outcome.counts["handovers"] = finished_;
  outcome.counts["failed handovers"] = failed_;
}

}  // namespace dejamip::scip
