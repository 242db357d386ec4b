// Runs a Plan. Consecutive steps on one side form a sweep, which takes a block of nodes through all of them
// before the next block. So only what a later sweep reads is ever held for every node.
#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include "nn/kernels.hpp"
#include "nn/plan.hpp"
#include "nn/require.hpp"

namespace dejamip::nn {
namespace {

using Kind = Plan::Step::Kind;
using Buffer = std::unique_ptr<float, decltype([](float* memory) { std::free(memory); })>;

/// Uninitialised, and on a cache line. A large one gets its pages in one call, which is quicker than faulting
/// each in. Huge pages are worse than either where a virtual machine's host must back them first.
Buffer allocate(std::size_t floats) {
  constexpr std::size_t line = 64, page = 4096;
  const std::size_t needed = floats * sizeof(float), unit = needed > 128 * page ? page : line;
  Buffer buffer(static_cast<float*>(std::aligned_alloc(unit, (needed / unit + 1) * unit)));
  if (!buffer) throw std::bad_alloc();
  if (unit == page) madvise(buffer.get(), needed, MADV_POPULATE_WRITE);
  return buffer;
}

class Prediction {
 public:
  Prediction(const Plan& plan, const Weights& weights, const Graph& graph)
      : plan_(plan),
        steps_(plan.steps().data(), plan.graph_steps()),
        weights_(weights),
        graph_(graph),
        slots_(steps_.size()) {}

  void run(Matrix& logits) {
    slots_.back().values = logits.values.data();
    slots_.back().stride = logits.columns;
    const auto count = static_cast<int>(steps_.size());
    for (int begin = 0, end = 0; begin < count; begin = end) {
      while (end < count && steps_[end].side == steps_[begin].side) ++end;
      sweep(begin, end);
    }
  }

 private:
  /// A step's weights and its result.
  struct Slot {
    const float *weight = nullptr, *bias = nullptr;
    std::vector<float> edge;  ///< With the edges' prenorm folded in.
    float gain = 1;
    Buffer buffer;
    float* values = nullptr;
    std::size_t stride = 0;  ///< Zero if it holds the current block alone.
  };

  void sweep(int begin, int end) {
    const int nodes = nodes_of(graph_, steps_[begin].side).rows;
    for (int index = begin; index < end; ++index) {
      find_weights(steps_[index], slots_[index]);
      if (index + 1 == steps_.size()) continue;
      Slot& slot = slots_[index];
      if (steps_[index].last_reader >= end) slot.stride = steps_[index].width;
      slot.buffer = allocate(std::max<std::size_t>(slot.stride * nodes, node_block * steps_[index].width));
      slot.values = slot.buffer.get();
    }
    for (int first = 0; first < nodes; first += node_block)
      for (int index = begin; index < end; ++index)
        compute(index, first, std::min(node_block, nodes - first));
    for (int index = 0; index < end; ++index)
      if (steps_[index].last_reader < end) slots_[index].buffer.reset();
  }

  void find_weights(const Plan::Step& step, Slot& slot) const {
    switch (step.kind) {
      case Kind::features: slot.weight = weights_.at(feature_prenorm(step.side)).values.data(); break;
      case Kind::dense:
        slot.weight = weights_.at(step.name + ".weight").values.data();
        slot.bias = weights_.at(step.name + ".bias").values.data();
        break;
      case Kind::messages:
        slot.edge = weights_.at(step.name).values;
        for (float& weight : slot.edge) weight *= weights_.at(edge_prenorm)(0, 0);
        slot.gain = weights_.at(sum_prenorm(step.side))(0, 0);
        break;
      case Kind::modulate: break;  // Only in a scorer.
    }
  }

  void compute(int index, int first, int count) const {
    const Plan::Step& step = steps_[index];
    const Slot& slot = slots_[index];
    const auto block = [&](Plan::Value value) {
      return value == Plan::none ? nullptr : slots_[value].values + first * slots_[value].stride;
    };
    switch (step.kind) {
      case Kind::features:
        kernels_.standardise(nodes_of(graph_, step.side).row(first).data(), count, step.width, slot.weight,
                             block(index));
        break;
      case Kind::dense:
        kernels_.multiply(plan_.product(step, count, block, slot.weight, slot.bias), block(index));
        break;
      case Kind::messages: {
        const Edges& edges = edges_of(graph_, step.side);
        const int* start = &edges.start[first];
        std::array<float, node_block> factors;
        for (int node = 0; node < count; ++node)
          factors[node] = slot.gain * damping(start[node + 1] - start[node]);
        kernels_.sum_messages(
            {count, step.width, start, edges.target.data(), edges.value.data(), factors.data(),
             block(step.input), slots_[step.second].values, slot.edge.data()},
            block(index));
        break;
      }
      case Kind::modulate: break;
    }
  }

  const Plan& plan_;
  std::span<const Plan::Step> steps_;
  const Weights& weights_;
  const Graph& graph_;
  std::vector<Slot> slots_;
  Kernels kernels_ = select_kernels();
};

}  // namespace

Matrix predict(const Network& network, const Graph& graph) {
  const Plan plan(network.shape);
  require(network.shape.has_graph(), "the network is a scorer alone");
  plan.check(network.weights);
  plan.check(graph);
  const FlushDenormals flush;
  Matrix logits(graph.columns.rows, network.shape.outputs);
  Prediction(plan, network.weights, graph).run(logits);
  std::ranges::replace_if(logits.values, [](float logit) { return !std::isfinite(logit); }, 0.0F);
  return logits;
}

}  // namespace dejamip::nn
