#include "engines/native/tree/search.hpp"

#include <fmt/format.h>

#include "engines/native/primal/turns.hpp"
#include "model/check.hpp"

namespace dejamip::native {
namespace {

/// Deeper paths go on from the queue, which bounds the call stack.
constexpr int longest_path = 1500;

}  // namespace

Search::Search(Worker& worker, Trip& trip, const Problem& parent, Box box, const int* position,
               const int* slot)
    : worker_(worker),
      trip_(trip),
      scope_(worker.arena),
      problem_(restrict_to(parent, box, position, slot, worker)),
      domain_(worker.options.propagation ? std::make_optional<Domain>(problem_, worker) : std::nullopt),
      lp_(problem_, worker) {}

Search::Search(Worker& worker, Trip& trip, const Simplex& parent)
    : Search(worker, trip, parent.problem(), parent.box(), parent.positions(), parent.slots()) {
  trip.largest_kernel = std::max(trip.largest_kernel, parent.kernel_size());
  lp_.adopt(parent, problem_.parent_column, problem_.parent_row);
}

void Search::begin(Worker& worker, const Simplex& root, double bound) {
  Trip trip{.first_rank = bound};
  const double start = worker.operations;
  Search search(worker, trip, root);
  // Until a node has been resumed, guess that each column of the kernel takes a pass over the rows and the
  // inverse.
  const double kernel = root.kernel_size();
  worker.setup_cost =
      worker.operations - start + kernel * (300 + 3 * root.problem().rows + 0.02 * kernel * kernel);
  search.explore({.bound = bound});
}

void Search::resume(Worker& worker, const Problem& root, const OpenNode& node) {
  const double start = worker.operations;
  const Arena::Scope scope(worker.arena);
  auto *lower = worker.arena.take<double>(root.columns), *upper = worker.arena.take<double>(root.columns);
  std::copy_n(root.box.lower, root.columns, lower);
  std::copy_n(root.box.upper, root.columns, upper);
  for (const int code : node.fixed)
    lower[code / 2] = upper[code / 2] = (code % 2 == 0 ? lower : upper)[code / 2];
  for (const auto& change : node.changes) {
    lower[change.column] = change.lower;
    upper[change.column] = change.upper;
  }
  constexpr int in_basis = 0, nonbasic = -1, at_upper = -2;
  int *column_role = worker.arena.filled(root.columns, nonbasic),
      *row_role = worker.arena.filled(root.rows, nonbasic);
  for (const int j : node.basis.columns) column_role[j] = in_basis;
  for (const int j : node.basis.at_upper) column_role[j] = at_upper;
  for (const int i : node.basis.rows) row_role[i] = in_basis;

  Trip trip{.first_depth = node.depth, .first_rank = node.rank()};
  Search search(worker, trip, root, {lower, upper}, column_role, row_role);
  Basis basis;
  for (int j = 0; j < search.problem_.columns; ++j)
    if (const int role = column_role[search.problem_.parent_column[j]]; role != nonbasic)
      (role == in_basis ? basis.columns : basis.at_upper).push_back(j);
  for (int i = 0; i < search.problem_.rows; ++i)
    if (row_role[search.problem_.parent_row[i]] == in_basis) basis.rows.push_back(i);
  search.lp_.load(basis);

  const double cost = worker.operations - start;
  worker.setup_cost = 0.8 * worker.setup_cost + 0.2 * cost;
  worker.tally.setups += cost;
  ++worker.tally.events[jumps];
  --worker.tally.nodes;  // It was counted before it was put off.
  search.explore({.depth = node.depth, .weight = node.weight, .bound = node.bound, .doubt = node.doubt});
}

void Search::run_errand(Worker& worker, const Simplex& lp, std::span<const OpenNode::Change> changes,
                        Errand errand) {
  Trip trip{.errand = &errand, .first_bytes = worker.arena.bytes_in_use()};
  Search search(worker, trip, lp);
  const Problem& problem = search.problem_;
  const std::span kept(problem.parent_column, problem.columns);
  for (const auto& [column, lower, upper] : changes) {
    const auto found = std::ranges::lower_bound(kept, column);
    if (found != kept.end() && *found == column) search.set_bounds(found - kept.begin(), lower, upper);
  }
  search.explore({});
}

void Search::explore(Node node) {
  if (!exact() && trip_.errand->dive != Dive::none) return dive();
  if (worker_.goal.known_optimum().empty() || !exact()) return explore_children(node);
  const bool holds = node.depth == 0 || holds_known_optimum();  // The root answers for its own fixings too.
  explore_children(node);
  const double value = worker_.goal.task.model.objective(worker_.options.known_optimum);
  if (holds && !trip_.optimum_left_open && value < worker_.cutoff)
    throw std::logic_error(
        fmt::format("the known optimum {} was cut off below a node of depth {} and bound {}", value,
                    node.depth, node.bound));
}

void Search::explore_children(Node node) {
  while (const std::optional<Split> split = examine(node)) {
    const double fraction = split->value - std::floor(split->value), objective = lp_.objective();
    const auto child = [&](bool up, double expected_work) {
      round_column(split->column, split->value, up);
      return Node{node.depth + 1,
                  node.weight / 2,
                  node.bound,
                  expected_work,
                  problem_.root_column[split->column],
                  up,
                  up ? 1 - fraction : fraction,
                  objective,
                  split->doubt ? (*split->doubt)[up] : node.doubt};
    };
    const Checkpoint checkpoint = save();
    const double start = worker_.operations;
    explore(child(split->up_first, node.expected_work / 2));
    restore(checkpoint);
    release(checkpoint);
    node = child(!split->up_first, worker_.operations - start);  // Its sibling is the best guess of its size.
  }
}

/// Works on a node until it ends or must be split.
std::optional<Search::Split> Search::examine(Node& node) {
  if (node.bound >= worker_.cutoff) {
    close(node, node.bound);
    return std::nullopt;
  }
  if (worker_.must_stop() || (!exact() && worker_.operations >= trip_.errand->until)) {
    abandon(node);
    return std::nullopt;
  }
  worker_.tally.nodes += exact();
  worker_.operations += 60;
  while (bound_node(node)) {
    if (exact() && run_due_heuristic(worker_, lp_, node.depth, std::exchange(trip_.fresh, false))) continue;
    list_candidates(feasibility_tolerance);
    if (worker_.candidates.empty()) return finish_integral(node);
    if (worker_.options.rounding) round_by_locks();
    if (node.bound >= worker_.cutoff) continue;

    fix_by_reduced_costs();
    bool moved = false;
    if (!propagate(&moved)) {
      close(node, infinity);
      break;
    }
    if (moved) continue;
    if (should_put_off(node)) {
      put_off(node);
      break;
    }
    if (shrink(node)) break;
    if (const std::optional<Split> split = choose_split(node)) return split;
  }
  return std::nullopt;
}

/// Propagates, solves the LP and proves its bound. False if that ends the node.
bool Search::bound_node(Node& node) {
  if (!propagate()) {
    learn(node, std::nullopt);
    close(node, infinity);
    return false;
  }
  if (shrink(node)) return false;
  const double until = exact() ? infinity : trip_.errand->until;
  LpStatus status = worker_.solve(lp_, until);
  const auto proof_falls_short = [&] {
    if (status != LpStatus::optimal) return status == LpStatus::failed;
    return lp_.certify() < lp_.objective() - 1e-6 * (std::abs(lp_.objective()) + problem_.cost_unit);
  };
  if (proof_falls_short() && exact()) {
    lp_.refactor();
    status = worker_.solve(lp_, until);
    if (proof_falls_short() && (status == LpStatus::failed || lp_.objective() >= worker_.cutoff))
      status = LpStatus::failed;
  }
  if (status == LpStatus::pivot_limit) {
    abandon(node);
    return false;
  }
  if (status == LpStatus::failed) {
    hand_over(node);
    return false;
  }
  const double proven = lp_.proven_bound();
  const double reached = status == LpStatus::optimal ? lp_.objective() : std::min(proven, worker_.cutoff);
  learn(node, proven == infinity ? std::nullopt : std::optional(reached));
  node.root_column = -1;
  node.bound = std::max(node.bound, proven);
  if (status == LpStatus::optimal && node.bound < worker_.cutoff) return true;
  close(node, node.bound);
  return false;
}

/// Searches the node's subtree on a smaller copy of the problem, if that promises to repay the copying.
bool Search::shrink(const Node& node) {
  const int kept = lp_.free_columns();
  if (kept > 0.7 * problem_.columns || padded(kept + lp_.kernel_size() / 4) >= padded(problem_.columns))
    return false;
  const double cost = 2000 + 10.0 * problem_.nonzeros * kept / problem_.columns +
                      10.0 * (problem_.rows + problem_.columns) + lp_.kernel_size() * lp_.kernel_size();
  if (node.expected_work < 8 * cost) return false;
  const auto [lower, upper] = lp_.box();
  const auto fixed_basics =
      std::ranges::count_if(lp_.basic_columns(), [&](int j) { return j >= 0 && lower[j] == upper[j]; });
  if (kept + fixed_basics > 0.85 * problem_.columns) return false;
  ++worker_.tally.events[shrinks];
  worker_.tally.nodes -= exact();
  Search(worker_, trip_, lp_).explore(node);
  return true;
}

/// Each checkpoint on the path keeps its own copy of what changed. Fresh memory costs more than the pivots
/// that fill it, so a path may hold only so many whole inverses.
bool Search::memory_is_tight(int inverses) const {
  const double kernel = std::max(trip_.largest_kernel, lp_.kernel_size());
  const double allowed = inverses * ((1 << 20) + sizeof(double) * kernel * kernel);
  return worker_.arena.bytes_in_use() > std::min(trip_.first_bytes + allowed, worker_.arena_limit / 2.0);
}

/// A node that is put off costs a setup if it is ever resumed, and leaving a path puts off about one for each
/// level. So a jump begins only while setups, past and likely, are within their share, and then takes every
/// poor node.
bool Search::should_put_off(const Node& node) {
  const int length = node.depth - trip_.first_depth;
  if (length == 0) return false;
  if (length >= longest_path || memory_is_tight(exact() ? 256 : 32)) return true;
  if (!exact()) return false;
  if (worker_.round_is_over()) return true;
  if (!worker_.may_jump) return false;
  const double debt = 0.1 * worker_.setup_cost * (worker_.waiting_elsewhere + worker_.queue.size() + length);
  const double share = worker_.options.jump_share * (worker_.cutoff < infinity ? 1 : 0.3);
  if (!trip_.unwinding && worker_.tally.setups + debt > share * worker_.operations) return false;
  const double best = std::min(trip_.first_rank, worker_.rival_rank);
  const double room = worker_.cutoff < infinity ? std::abs(worker_.cutoff - best) : problem_.cost_unit;
  const bool far = node.bound + node.doubt > best + worker_.options.plunge * room;
  trip_.unwinding |= far;
  return far;
}

void Search::learn(const Node& node, std::optional<double> objective) {
  if (node.root_column < 0 || node.distance < feasibility_tolerance) return;
  if (!objective) {
    worker_.pseudocosts.observe_dead_end(node.root_column, node.up);
    return;
  }
  worker_.pseudocosts.observe(node.root_column, node.up,
                              std::max(0.0, *objective - node.parent_objective) / node.distance);
}

void Search::fix_by_reduced_costs() {
  const double cut_off = worker_.fix_by_reduced_costs(
      lp_, [&](int j, double lower, double upper) { set_bounds(j, lower, upper); });
  if (exact()) worker_.tally.closed_bound = std::min(worker_.tally.closed_bound, cut_off);
}

void Search::set_bounds(int column, double lower, double upper) {
  lp_.set_bounds(column, lower, upper);
  if (domain_) domain_->tighten(column, lower, upper);
}

void Search::round_column(int column, double value, bool up) {
  const auto [lower, upper] = lp_.box();
  set_bounds(column, up ? std::floor(value) + 1 : lower[column], up ? upper[column] : std::floor(value));
}

/// False if the node is empty. The LP gets the new bounds of integers, and of continuous columns that are now
/// fixed.
bool Search::propagate(bool* moved) {
  if (!domain_) return true;
  if (!domain_->propagate()) return false;
  const Box box = lp_.box();
  for (const int j : domain_->changed()) {
    const double lower = std::max(domain_->lower(j), box.lower[j]),
                 upper = std::min(domain_->upper(j), box.upper[j]);
    if (j >= problem_.integers && (lower != upper || (lower != box.lower[j] && upper != box.upper[j])))
      continue;
    if (lower > upper) return false;
    if (moved != nullptr) *moved |= lp_.value(j) < lower - 1e-9 || lp_.value(j) > upper + 1e-9;
    lp_.set_bounds(j, lower, upper);
  }
  worker_.tally.events[propagations] += domain_->changed().size();
  worker_.operations += 8.0 * domain_->changed().size();
  return true;
}

Search::Checkpoint Search::save() {
  const Arena::Mark mark = worker_.arena.mark();
  const std::byte* domain = domain_ ? domain_->save() : nullptr;
  return {mark, domain, lp_.save()};
}

void Search::restore(const Checkpoint& checkpoint) {
  if (domain_) domain_->restore(checkpoint.domain);
  lp_.restore(checkpoint.lp);
}

void Search::release(const Checkpoint& checkpoint) {
  lp_.release(checkpoint.lp);
  worker_.arena.rewind(checkpoint.mark);
}

}  // namespace dejamip::native
