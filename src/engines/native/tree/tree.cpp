// The search runs in rounds. Each begins by dealing the best open nodes out to the workers, who then share
// nothing that changes, and ends by collecting what they have left. If rounds end by counted work and
// solutions travel only between rounds, the search repeats exactly on any number of threads. Otherwise
// solutions travel at once, and the first worker to finish ends the round for all, so that none waits.
#include "engines/native/tree/tree.hpp"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <deque>

#include "engines/native/tree/search.hpp"

namespace dejamip::native {
namespace {

constexpr std::int64_t largest_queue_bytes = std::int64_t{128} << 20;
constexpr double longest_round = 1e8;
constexpr int nodes_dealt = 500;

void work_through_queue(Worker& worker, const Simplex& root, std::size_t queue_limit) {
  const double others = worker.rival_rank;
  do {
    if (worker.queue.empty()) return;
    const OpenNode node = worker.queue.pop();
    if (node.bound >= worker.cutoff) {
      worker.tally.closed_weight += node.weight;
      worker.tally.closed_bound = std::min(worker.tally.closed_bound, node.bound);
      continue;
    }
    if (worker.queue.bytes() > queue_limit) worker.round_end = 0;
    worker.active_bound = node.bound;
    if (worker.may_jump) worker.rival_rank = std::min(others, worker.queue.best_rank());
    if (node.depth == 0) {
      Search::begin(worker, root, node.bound);
    } else {
      Search::resume(worker, root.problem(), node);
    }
    worker.active_bound = infinity;
  } while (!worker.round_is_over() && !worker.must_stop());
}

class Tree {
 public:
  Tree(Worker& lead, const Simplex& root)
      : lead_(lead),
        root_(root),
        task_(lead.goal.task),
        queue_limit_(std::min(largest_queue_bytes, task_.limits.memory_bytes / 8)) {}

  void run(OpenNode first) {
    queue_.push(std::move(first));
    double quantum = task_.threads == 1 ? longest_round : 2e6, next_report = 0;
    // A lone worker's rounds are long, and nothing else changes during them.
    lead_.on_poll = [&] {
      if (crew_.size() > 1 || lead_.operations < next_report) return;
      next_report = lead_.operations + longest_round / 4;
      report();
    };
    while (!queue_.empty() && !lead_.must_stop()) {
      // Threads start once the tree has proved worth them.
      if (crew_.size() < task_.threads && queue_.size() > 1) hire();
      const bool ran_dry = play_round(quantum);
      const double shortest = 20 * lead_.setup_cost;
      quantum =
          std::max(shortest,
                   ran_dry ? quantum / 2 : std::min(2 * quantum, std::max(3 * longest_round, 30 * shortest)));
      if (task_.threads == 1) quantum = std::max(5 * longest_round, 50 * shortest);
      report();
    }
    lead_.on_poll = nullptr;
    lead_.tally.abandoned_bound = std::min(lead_.tally.abandoned_bound, queue_.best_bound());
    for (const Worker& helper : helpers_) {
      lead_.tally.add(helper.tally);
      lead_.operations += helper.operations;
    }
  }

 private:
  void hire() {
    lead_.arena_limit =
        std::min<std::size_t>(lead_.arena_limit, task_.limits.memory_bytes / 2 / task_.threads);
    for (int k = 1; k < task_.threads; ++k) {
      Worker& helper = helpers_.emplace_back(lead_.goal, lead_.seed + 1000003 * k, lead_.arena_limit);
      helper.setup_cost = lead_.setup_cost;
      helper.root_bound = lead_.root_bound;
      helper.heuristic_turn = k;
      if (lead_.rule) helper.rule = lead_.rule->fork();
      crew_.push_back(&helper);
    }
    for (Worker* worker : crew_) {
      worker->listens = !task_.deterministic;
      worker->round_called = task_.deterministic ? nullptr : &round_called_;
    }
    threads_.emplace(task_.threads);
  }

  /// True if a worker ran out of nodes.
  bool play_round(double quantum) {
    const bool jumps = lead_.options.jump_share > 0 && queue_.bytes() < queue_limit_;
    queue_.set_deepest_first(!jumps);
    for (Worker* worker : crew_) {
      worker->catch_up();
      worker->queue.set_deepest_first(!jumps);
      worker->round_end = worker->operations + quantum;
      worker->may_jump = jumps;
    }
    for (int k = 0; k < nodes_dealt * crew_.size() && !queue_.empty(); ++k)
      crew_[k % crew_.size()]->queue.push(queue_.pop());
    for (Worker* worker : crew_) {
      worker->rival_rank = jumps ? queue_.best_rank() : infinity;
      worker->waiting_elsewhere = queue_.size() / crew_.size();
    }

    const Pseudocosts common = helpers_.empty() ? Pseudocosts() : lead_.pseudocosts;
    for (Worker& helper : helpers_) helper.pseudocosts = common;

    round_called_ = false;
    const auto work = [&](std::size_t k) {
      work_through_queue(*crew_[k], root_, queue_limit_ / crew_.size());
      round_called_ = true;
    };
    if (threads_) {
      threads_->execute(
          [&] { tbb::parallel_for(std::size_t{0}, crew_.size(), work, tbb::static_partitioner{}); });
    } else {
      work(0);
    }

    for (const Worker& helper : helpers_) lead_.pseudocosts.learn_from(helper.pseudocosts, common);
    bool ran_dry = false;
    double helpers_operations = 0;
    std::int64_t helpers_nodes = 0;
    for (int k = 0; k < crew_.size(); ++k) {
      Worker& worker = *crew_[k];
      ran_dry |= worker.queue.empty();
      while (!worker.queue.empty()) queue_.push(worker.queue.pop());
      if (worker.stop && !lead_.stop) lead_.stop = worker.stop;
      helpers_operations += k > 0 ? worker.operations : 0;
      helpers_nodes += k > 0 ? worker.tally.nodes : 0;
    }
    lead_.operation_limit = operation_limit_ - helpers_operations;
    lead_.node_limit = node_limit_ - helpers_nodes;
    return ran_dry;
  }

  void report() {
    Tally all;
    double operations = 0;
    for (const Worker* worker : crew_) {
      all.add(worker->tally);
      operations += worker->operations;
    }
    lead_.report(all, std::min({queue_.best_bound(), lead_.queue.best_bound(), lead_.active_bound}),
                 operations);
  }

  Worker& lead_;
  const Simplex& root_;
  const Task& task_;
  const std::size_t queue_limit_;
  const double operation_limit_ = lead_.operation_limit;
  const std::int64_t node_limit_ = lead_.node_limit;
  NodeQueue queue_;
  std::deque<Worker> helpers_;
  std::vector<Worker*> crew_{&lead_};
  std::optional<tbb::task_arena> threads_;
  std::atomic<bool> round_called_ = false;
};

}  // namespace

void search_tree(Worker& lead, const Simplex& root, double bound) {
  lead.root_bound = bound;
  if (const auto& rule = lead.goal.task.hooks.branching) lead.rule = rule->fork();
  Tree(lead, root).run({.bound = bound});
  lead.round_called = nullptr;
}

}  // namespace dejamip::native
