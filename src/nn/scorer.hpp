#pragma once
#include <memory>

#include "nn/kernels.hpp"
#include "nn/plan.hpp"

namespace dejamip::nn {

/// Runs a network's scorer, ready for calls that take well under a microsecond. Each thread needs a copy.
class Scorer {
 public:
  /// Throws std::invalid_argument unless the network has a scorer, and weights that fit it.
  explicit Scorer(std::shared_ptr<const Network> network);

  /// Runs the graph network, if there is one. Its outputs then modulate every score.
  void embed(const Graph& graph);
  /// A row of scores for each row of features, valid until the next call. `columns` says which of the
  /// embedded graph's columns each candidate is; one that it lacks is not modulated.
  [[nodiscard]] const float* score(const float* features, std::span<const int> columns);

  /// Multiply-adds for each candidate.
  [[nodiscard]] int operations() const { return operations_; }

 private:
  /// A step's weights and its result.
  struct Slot {
    const float *weight = nullptr, *bias = nullptr;
    std::vector<float> values;
  };

  void modulate(const Plan::Step& step, std::span<const int> columns, float* result) const;

  std::shared_ptr<const Network> network_;
  Plan plan_;
  std::vector<Slot> slots_;
  std::shared_ptr<const Matrix> embeddings_ = std::make_shared<Matrix>();
  Kernels kernels_ = select_kernels();
  int operations_ = 0;
};

}  // namespace dejamip::nn
