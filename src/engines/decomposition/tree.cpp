#include "engines/decomposition/tree.hpp"

#include <ranges>

#include "engines/decomposition/branching.hpp"
#include "engines/decomposition/heuristics.hpp"
#include "engines/decomposition/start.hpp"

namespace dejamip::branch_price {
namespace {

/// Beyond this many open nodes the search goes depth first, so that their columns fit in memory.
constexpr std::size_t most_open_nodes = 20'000;
/// A child is solved next while its bound is within this share of the gap from the best.
constexpr double plunge = 0.3;
/// Setting a column or joining a pair decides more than the opposite does.
constexpr double least_fraction_to_go_up = 0.2;
constexpr double heuristic_share = 0.1;
constexpr int root_discrepancies = 3;
constexpr double operations_between_reports = 2e6;
constexpr std::array<const char*, 4> branching_names{"bound branchings", "pair branchings",
                                                     "total branchings", "count branchings"};

/// The decisions from a node up to the root.
struct Path {
  std::shared_ptr<const Path> above;
  std::vector<Decision> decisions;
};

/// What two siblings take over from their parent.
struct Legacy {
  Master::Snapshot snapshot;
  Centre centre;
  double objective;  ///< Of the parent's master.
};

struct Node {
  double bound = -infinity;
  int depth = 0;
  std::shared_ptr<const Path> path;
  std::shared_ptr<const Legacy> legacy;
  int variable = -1;  ///< These three say how it was branched on.
  bool up = false;
  double distance = 0;
};

class Tree {
 public:
  Tree(Context& context, const BlockAdvice& advice)
      : context_(context),
        advice_(advice),
        root_(context.formulation),
        pseudocosts_(context.formulation.variables()) {
    context.on_poll = [this] { report(); };
  }

  Outcome run() {
    const Deadline clock;
    const Formulation& f = context_.formulation;
    const Legacy start{{advised_columns(f, advice_.start.points)}, {advised_duals(f, advice_.start.duals)}};
    context_.counts["advised columns"] = static_cast<std::int64_t>(start.snapshot.columns.size());
    for (const SharedColumn& column : start.snapshot.columns) context_.pool.add(column);
    std::optional<Node> next = Node{.legacy = std::make_shared<Legacy>(start)};
    while (outcome_.stop == Stop::finished && (next || !open_.empty())) {
      master_is_parents_ &= next.has_value();
      current_ = next ? *std::move(next) : pop();
      next = visit();
    }
    current_.bound = infinity;
    outcome_.bound = bound();
    book(clock.elapsed());
    return std::move(outcome_);
  }

 private:
  /// The order of a heap: least bound first, and deepest among those that round to the same.
  [[nodiscard]] auto later() const {
    return [this](const Node& a, const Node& b) {
      return std::tuple(context_.grid.round_up(a.bound), -a.depth, a.bound) >
             std::tuple(context_.grid.round_up(b.bound), -b.depth, b.bound);
    };
  }

  void push(Node node) {
    if (open_.size() >= most_open_nodes) return deep_.push_back(std::move(node));
    open_.push_back(std::move(node));
    std::ranges::push_heap(open_, later());
  }

  Node pop() {
    if (deep_.empty()) std::ranges::pop_heap(open_, later());
    std::vector<Node>& from = deep_.empty() ? open_ : deep_;
    Node node = std::move(from.back());
    from.pop_back();
    return node;
  }

  [[nodiscard]] double bound() const {
    double least = std::min({closed_bound_, current_.bound, open_.empty() ? infinity : open_.front().bound});
    for (const Node& node : deep_) least = std::min(least, node.bound);
    return context_.grid.round_up(least);
  }

  void report() {
    if (context_.operations() < next_report_ || !context_.task.hooks.on_progress) return;
    next_report_ = context_.operations() + operations_between_reports;
    context_.task.hooks.on_progress(
        {bound(), outcome_.nodes, outcome_.explored, context_.operations() / native::operations_per_work});
  }

  std::nullopt_t close(double bound) {
    closed_bound_ = std::min(closed_bound_, bound);
    outcome_.explored += std::ldexp(1.0, -current_.depth);
    master_is_parents_ = false;
    return std::nullopt;
  }

  std::nullopt_t stop(Stop why) {
    outcome_.stop = why;
    closed_bound_ = std::min(closed_bound_, current_.bound);
    return std::nullopt;
  }

  /// Solves the current node. Returns the child to go on with, if any.
  std::optional<Node> visit() {
    if (context_.prunes(current_.bound)) return close(current_.bound);
    if (outcome_.nodes >= context_.task.limits.nodes) return stop(Stop::limit);
    ++outcome_.nodes;
    Subproblem subproblem = root_;
    impose(current_.path.get(), subproblem);
    context_.other_operations += 2000 + 8.0 * context_.formulation.by_row.nonzeros();
    if (!subproblem.propagate()) return close(infinity);
    if (master_is_parents_) {
      context_.master.narrow(subproblem);
    } else {
      context_.master.load(subproblem, current_.legacy->snapshot);
    }

    Centre centre = current_.legacy->centre;
    Ending ending;
    bool whole = false;
    double cutoff = infinity;
    // Generation may end early on the strength of a cutoff, which its own solution then lowers.
    do {
      cutoff = context_.cutoff();
      ending = generate_columns(context_, subproblem, centre, current_.bound, true);
      whole = ending == Ending::solved && context_.offer(context_.master.mixture());
    } while (whole && cutoff != context_.cutoff());
    if (ending == Ending::stopped) return stop(Stop::limit);
    if (ending == Ending::failed) return stop(Stop::gave_up);
    if (ending == Ending::unbounded) return stop(Stop::unbounded_or_empty);
    if (current_.depth == 0 && advice_.on_root)
      advice_.on_root(start_from(context_.formulation, context_.master.snapshot(), centre));
    const double objective =
        ending == Ending::solved ? context_.master.objective() : std::min(current_.bound, context_.cutoff());
    if (current_.variable >= 0 && std::isfinite(objective))
      pseudocosts_.observe(current_.variable, current_.up,
                           std::max(0.0, objective - current_.legacy->objective) / current_.distance);
    // If a whole solution leaves the node's gap open, the claim fails, and another engine takes over.
    if (ending == Ending::pruned || whole) return close(current_.bound);
    return branch(subproblem,
                  std::make_shared<Legacy>(context_.master.snapshot(), std::move(centre), objective));
  }

  /// From the root down, so that added rows keep their places.
  static void impose(const Path* path, Subproblem& subproblem) {
    std::vector<const Path*> steps;
    for (; path != nullptr; path = path->above.get()) steps.push_back(path);
    for (const Path* step : steps | std::views::reverse)
      for (const Decision& decision : step->decisions) subproblem.impose(decision);
  }

  std::optional<Node> branch(const Subproblem& subproblem, const std::shared_ptr<Legacy>& legacy) {
    const Mixture mixture = context_.master.mixture();
    const double start = context_.operations();
    const std::optional<Split> split = choose_split(context_, mixture, pseudocosts_, current_.depth);
    branching_operations_ += context_.operations() - start;
    if (!split) return stop(Stop::gave_up);
    master_is_parents_ =
        !search_for_solutions({subproblem, legacy->snapshot, legacy->centre, current_.bound});
    if (context_.prunes(current_.bound)) return close(current_.bound);

    ++context_.counts[branching_names[static_cast<int>(split->sides[0].kind)]];
    const std::shared_ptr<const Path> path = with_fixings(subproblem, legacy->centre);
    const auto child = [&](bool up) {
      return Node{current_.bound,
                  current_.depth + 1,
                  std::make_shared<Path>(path, std::vector{split->sides[up]}),
                  legacy,
                  split->variable,
                  up,
                  up ? 1 - split->fraction : split->fraction};
    };
    const bool up_first = split->fraction > least_fraction_to_go_up;
    push(child(!up_first));
    const double best = context_.grid.round_up(open_.front().bound), cutoff = context_.cutoff();
    if (!deep_.empty() || current_.bound <= best + (cutoff < infinity ? plunge * (cutoff - best) : infinity))
      return child(up_first);
    push(child(up_first));
    return std::nullopt;
  }

  std::shared_ptr<const Path> with_fixings(const Subproblem& subproblem, const Centre& centre) {
    const double cutoff = context_.cutoff();
    if (!context_.options.fixing || cutoff == infinity) return current_.path;
    if (!master_is_parents_) context_.lagrangian.confine(subproblem);
    std::vector<Decision> fixings = context_.lagrangian.fixings(centre.duals, cutoff);
    if (fixings.empty()) return current_.path;
    context_.counts["fixings"] += static_cast<std::int64_t>(fixings.size());
    closed_bound_ = std::min(closed_bound_, cutoff);
    if (current_.depth > 0) return std::make_shared<Path>(current_.path, std::move(fixings));
    for (const Decision& fixing : fixings) root_.impose(fixing);
    return nullptr;
  }

  /// Gives the heuristics their share of the operations. Returns true if the master has moved.
  bool search_for_solutions(const SolvedNode& node) {
    const Options& options = context_.options;
    const double start = context_.operations();
    const bool at_root = current_.depth == 0;
    const double share = context_.cutoff() == infinity ? 3 * heuristic_share : heuristic_share;
    if (!at_root && heuristic_operations_ > share * start) return false;
    const bool dives = options.diving && (at_root || ++turns_ % 4 != 0 || !options.restricted_master);
    if (dives) dive(context_, node, at_root ? root_discrepancies : 0, start);
    if (options.restricted_master && (at_root || !dives) && !context_.prunes(node.bound))
      solve_restricted_master(context_, node, (at_root ? 0.5 : 0.05) * start);
    heuristic_operations_ += context_.operations() - start;
    return dives;
  }

  /// Shares the time out by counted operations.
  void book(double seconds) {
    const double operations = std::max(1.0, context_.operations()), each = seconds / operations;
    outcome_.work = operations / native::operations_per_work;
    outcome_.seconds = {{Phase::heuristics, each * heuristic_operations_},
                        {Phase::branching, each * branching_operations_},
                        {Phase::tree, each * (operations - heuristic_operations_ - branching_operations_)}};
    outcome_.counts = context_.counts;
    for (const auto& [method, calls] : context_.lagrangian.calls())
      outcome_.counts[std::string(method) + " pricing"] += calls;
  }

  Context& context_;
  const BlockAdvice& advice_;
  Subproblem root_;
  native::Pseudocosts pseudocosts_;
  std::vector<Node> open_, deep_;  ///< A heap, and a stack for what it has no room for.
  Node current_;
  bool master_is_parents_ = false;
  double closed_bound_ = infinity, next_report_ = 0;
  double heuristic_operations_ = 0, branching_operations_ = 0;
  int turns_ = 0;
  Outcome outcome_{.stop = Stop::finished};
};

}  // namespace

Outcome search_tree(Context& context, const BlockAdvice& advice) { return Tree(context, advice).run(); }

}  // namespace dejamip::branch_price
