#pragma once
#include <utility>
#include <vector>

#include "nn/architecture.hpp"
#include "nn/operands.hpp"

namespace dejamip::nn {

/// The backend that writes the network's operations down, for `predict` to run a few nodes at a time.
class Plan {
 public:
  using Value = int;  ///< The index of the step that gives it.
  static constexpr Value none = -1;

  struct Step {
    enum class Kind { features, dense, messages, modulate } kind;
    Side side;
    int width;
    std::string name;
    Value input = none, second = none, residual = none;  ///< `second` is `beside`, or `sent`.
    bool linear = false;
    int last_reader = 0;
    int layer = 0;  ///< Of a modulation.
  };

  /// Throws std::invalid_argument for a shape out of range.
  explicit Plan(const Shape& shape);

  /// The graph network's, whose last gives the logits, and then the scorer's, whose last gives the scores.
  [[nodiscard]] const std::vector<Step>& steps() const { return steps_; }
  [[nodiscard]] int graph_steps() const { return graph_steps_; }
  /// The rows and columns of each matrix in Network::weights.
  [[nodiscard]] const std::map<std::string, std::pair<int, int>>& sizes() const { return sizes_; }
  [[nodiscard]] int width_of(Value value) const { return value == none ? 0 : steps_[value].width; }

  /// A dense step for `count` nodes. `values` gives their rows of a Value, and null for none.
  [[nodiscard]] Product product(const Step& step, int count, const auto& values, const float* weight,
                                const float* bias) const {
    const int inputs = width_of(step.input), beside = width_of(step.second);
    const Term of_input{values(step.input), inputs, 1, inputs, weight};
    const Term of_beside{values(step.second), beside, 1, beside, weight + inputs * step.width};
    return {count, step.width, {of_input, of_beside}, bias, values(step.residual), !step.linear};
  }

  /// Throws std::invalid_argument unless `weights` are exactly those of `sizes`.
  void check(const Weights& weights) const;
  /// Throws std::invalid_argument if the graph's sizes do not fit the shape or each other.
  void check(const Graph& graph) const;

  Value features(Side side);
  Value dense(const Dense<Value>& layer);
  Value messages(const std::string& name, Side side, Value own, Value sent);
  Value modulate(Value value, int layer);

 private:
  [[nodiscard]] int feature_count(Side side) const;
  Value add(Step step);

  Shape shape_;
  std::vector<Step> steps_;
  int graph_steps_ = 0;
  std::map<std::string, std::pair<int, int>> sizes_;
};

}  // namespace dejamip::nn
