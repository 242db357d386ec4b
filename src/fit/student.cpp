#include "fit/student.hpp"

#include <ATen/TensorOperators.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/cat.h>

#include "fit/fused.hpp"
#include "fit/loss.hpp"
#include "fit/tensors.hpp"
#include "nn/kernels.hpp"

namespace dejamip::nn {
namespace {

using at::Tensor;

constexpr double momentum = 0.9, square_momentum = 0.99, largest_gradient = 1;
/// Strong, since a few examples are seen many times. Choices come in thousands, and each says less.
constexpr double weight_decay = 0.5, choice_weight_decay = 0.05;
/// Adam moves a weight by about the rate in a step. The output layer's must reach several units in a short
/// fit.
constexpr double output_pace = 2;
/// Slow, or the few graphs of a lesson would be learned by heart before the scorer had learned its part.
constexpr double modulation_pace = 0.1;

Tensor standardised(const Matrix& nodes, Side side, const Weights& weights) {
  const Matrix& prenorm = weights.at(feature_prenorm(side));
  Tensor standard = borrow(prenorm).new_empty({nodes.rows, prenorm.columns});
  select_kernels().standardise(nodes.values.data(), nodes.rows, prenorm.columns, prenorm.values.data(),
                               standard.data_ptr<float>());
  return standard;
}

/// One side of a graph, with the prenorm applied.
struct SideTensors {
  Tensor features;
  EdgeTensors edges;

  SideTensors(const Graph& graph, Side side, const Weights& weights, at::Device device) {
    const Matrix& nodes = nodes_of(graph, side);
    features = standardised(nodes, side, weights).to(device);

    const Edges& lists = edges_of(graph, side);
    std::vector<float> dampings(nodes.rows);
    for (int node = 0; node < nodes.rows; ++node)
      dampings[node] = damping(lists.start[node + 1] - lists.start[node]);
    edges = {borrow(lists.start).to(device), borrow(lists.target).to(device),
             (borrow(lists.value) * weights.at(edge_prenorm)(0, 0)).to(device),
             (borrow(dampings) * weights.at(sum_prenorm(side))(0, 0)).to(device)};
  }
};
using GraphTensors = std::map<Side, SideTensors>;

struct ExampleTensors {
  const GraphTensors* graph;
  Labels labels;
  Tensor columns, features;  ///< Of the candidates.
};

class TorchBackend {
 public:
  using Value = Tensor;

  TorchBackend(const ExampleTensors& example, std::map<std::string, Tensor> weights)
      : example_(example), weights_(std::move(weights)) {}

  /// A row for each of the example's targets.
  [[nodiscard]] Tensor outputs(const Shape& shape) {
    if (shape.has_graph()) logits_ = logits(*this, shape);
    if (shape.has_graph() && example_.columns.defined()) logits_ = logits_.index_select(0, example_.columns);
    return shape.has_scorer() ? scores(*this, shape) : logits_;
  }

  [[nodiscard]] Tensor features(Side side) const {
    return side == Side::candidates ? example_.features : example_.graph->at(side).features;
  }
  [[nodiscard]] Tensor modulate(const Tensor& value, int layer) const {
    const auto halves = logits_.narrow(1, 2 * value.size(1) * layer, 2 * value.size(1)).chunk(2, 1);
    return (value + halves[1]).addcmul(value, halves[0]);
  }
  [[nodiscard]] Tensor dense(const Dense<Tensor>& layer) const {
    return apply_dense(layer, weights_.at(layer.name + ".weight"), weights_.at(layer.name + ".bias"));
  }
  [[nodiscard]] Tensor messages(const std::string& name, Side side, const Tensor& own,
                                const Tensor& sent) const {
    return sum_messages(example_.graph->at(side).edges, own, sent, weights_.at(name));
  }

 private:
  const ExampleTensors& example_;
  std::map<std::string, Tensor> weights_;
  Tensor logits_;
};

}  // namespace

/// The trained weights lie end to end in one tensor, so that a step of Adam takes a few operations in all.
class Student::State {
 public:
  State(const Network& network, const Lesson& lesson, at::Device device)
      : first_(network), decay_(lesson.has_choices() ? choice_weight_decay : weight_decay) {
    const FlushDenormals flush;
    for (const Example& example : lesson.examples) {
      GraphTensors& graph = graphs_[example.graph.get()];
      for (const Side side : {Side::columns, Side::rows})
        if (example.graph) graph.try_emplace(side, *example.graph, side, network.weights, device);
      ExampleTensors& tensors = examples_.emplace_back(&graph, Labels(example, lesson.coverages, device));
      if (lesson.has_choices()) tensors.columns = borrow(example.choices.column).to(device, at::kLong);
      if (network.shape.has_scorer())
        tensors.features =
            standardised(example.choices.features, Side::candidates, network.weights).to(device);
    }
    flat_ = join(network.weights).to(device).requires_grad_();
    mean_ = flat_.new_zeros(flat_.sizes());
    square_ = mean_.clone();
    anchor_ = (lesson.start ? flat_.detach() : mean_).clone();
    pace_ = mean_ + 1;
    for (const auto& [name, pace] : split(pace_))
      if (name.starts_with("output.")) pace.fill_(network.shape.has_scorer() ? modulation_pace : output_pace);
  }

  [[nodiscard]] Tensor outputs(int example) const {
    return TorchBackend(examples_.at(example), split(flat_)).outputs(first_.shape);
  }
  [[nodiscard]] Tensor loss(int example) const { return examples_.at(example).labels.loss(outputs(example)); }
  [[nodiscard]] Tensor gradient(int example) const {
    loss(example).backward();
    return std::exchange(flat_.mutable_grad(), Tensor());
  }

  void descend(const Tensor& gradient, double rate) {
    const at::NoGradGuard untracked;
    ++steps_;
    gradient.div_((gradient.norm() / largest_gradient).clamp_min(1));
    mean_.lerp_(gradient, 1 - momentum);
    square_.lerp_(gradient.square(), 1 - square_momentum);
    const Tensor size = (square_ / (1 - std::pow(square_momentum, steps_))).sqrt_().add_(1e-8);
    flat_.lerp_(anchor_, rate * decay_)
        .addcdiv_(mean_ * pace_, size, -rate / (1 - std::pow(momentum, steps_)));
  }

  [[nodiscard]] Weights matrices(const Tensor& flat) const {
    Weights weights;
    for (const auto& [name, tensor] : split(flat.detach().cpu())) weights[name] = matrix_of(tensor);
    return weights;
  }
  [[nodiscard]] Network network() const {
    Network network{first_.shape, matrices(flat_)};
    network.weights.insert(first_.weights.begin(), first_.weights.end());  // Adds the prenorm.
    return network;
  }
  void restore(const Network& earlier) { flat_.detach().copy_(join(earlier.weights)); }

 private:
  static Tensor join(const Weights& weights) {
    std::vector<Tensor> pieces;
    for (const auto& [name, matrix] : weights)
      if (!is_prenorm(name)) pieces.push_back(borrow(matrix.values));
    return at::cat(pieces);
  }

  /// Views of `flat`.
  [[nodiscard]] std::map<std::string, Tensor> split(const Tensor& flat) const {
    std::vector<std::int64_t> lengths;
    for (const auto& [name, matrix] : first_.weights)
      if (!is_prenorm(name)) lengths.push_back(std::ssize(matrix.values));
    const std::vector<Tensor> pieces = flat.split_with_sizes(lengths);
    std::map<std::string, Tensor> views;
    auto piece = pieces.begin();
    for (const auto& [name, matrix] : first_.weights)
      if (!is_prenorm(name)) views[name] = (piece++)->view({matrix.rows, matrix.columns});
    return views;
  }

  Network first_;
  double decay_;
  std::map<const Graph*, GraphTensors> graphs_;
  std::vector<ExampleTensors> examples_;
  Tensor flat_, pace_, mean_, square_;
  Tensor anchor_;  ///< What the weights decay towards.
  int steps_ = 0;
};

Student::Student(const Network& network, const Lesson& lesson, Device device)
    : state_(std::make_unique<State>(network, lesson, prepare(device))) {}

Student::~Student() = default;

Matrix Student::predict(int example) const {
  const at::NoGradGuard untracked;
  const FlushDenormals flush;
  return matrix_of(state_->outputs(example));
}

double Student::loss(int example) const {
  const at::NoGradGuard untracked;
  const FlushDenormals flush;
  return state_->loss(example).item<double>();
}

Weights Student::gradient(int example) const { return state_->matrices(state_->gradient(example)); }

void Student::learn(int example, double rate) {
  const FlushDenormals flush;
  state_->descend(state_->gradient(example), rate);
}

Network Student::network() const { return state_->network(); }

void Student::restore(const Network& earlier) { state_->restore(earlier); }

}  // namespace dejamip::nn
