#include "fit/student.hpp"

#include <ATen/Context.h>
#include <ATen/Parallel.h>
#include <ATen/TensorOperators.h>
#include <ATen/core/grad_mode.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/from_blob.h>
#include <ATen/ops/softplus.h>
#include <malloc.h>

#include "fit/cuda_kernels.hpp"
#include "fit/fused.hpp"
#include "nn/kernels.hpp"

namespace dejamip::nn {
namespace {

using at::Tensor;

constexpr double coverage_penalty = 32;  ///< SelectiveNet's lambda (Geifman and El-Yaniv 2019).
constexpr double momentum = 0.9, square_momentum = 0.99, largest_gradient = 1;
/// Strong, since a few examples are seen many times.
constexpr double weight_decay = 0.5;
/// Adam moves a weight by about the rate in a step. The output layer's must reach several units in a short
/// fit.
constexpr double output_pace = 2;

/// A flat tensor on the vector's own memory. It must not be written to.
template <class Number>
Tensor borrow(const std::vector<Number>& values) {
  return at::from_blob(const_cast<Number*>(values.data()), {std::ssize(values)},
                       c10::CppTypeToScalarType<Number>::value);
}
Tensor borrow(const Matrix& matrix) { return borrow(matrix.values).view({matrix.rows, matrix.columns}); }

Matrix matrix_of(const Tensor& tensor) {
  const Tensor packed = tensor.detach().cpu().contiguous();
  Matrix matrix(packed.size(0), packed.size(1));
  std::copy_n(packed.data_ptr<float>(), matrix.values.size(), matrix.values.begin());
  return matrix;
}

/// One side of a graph, with the prenorm applied.
struct SideTensors {
  Tensor features;
  EdgeTensors edges;

  SideTensors(const Graph& graph, Side side, const Weights& weights, at::Device device) {
    const Matrix &nodes = nodes_of(graph, side), &prenorm = weights.at(feature_prenorm(side));
    const Tensor standard = borrow(prenorm).new_empty({nodes.rows, prenorm.columns});
    select_kernels().standardise(nodes.values.data(), nodes.rows, prenorm.columns, prenorm.values.data(),
                                 standard.data_ptr<float>());
    features = standard.to(device);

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

/// Each has a row for each prediction, or one row, so that libtorch's loops run along the graph's columns.
struct Labels {
  Tensor targets, weights;  ///< The weights add up to one.
  Tensor column_weights;
  Tensor labelled;  ///< Equal shares of one, on the columns with a label.

  Labels(const Example& example, at::Device device)
      : targets(borrow(example.targets).t().contiguous().to(device)) {
    const Tensor given = borrow(example.weights).t().to(at::kDouble).contiguous();
    weights = (given / given.sum()).to(device, at::kFloat);
    column_weights = weights.sum(0);
    labelled = given.sum(0).gt(0).to(device, at::kFloat);
    labelled /= labelled.sum();
  }
};

class TorchBackend {
 public:
  using Value = Tensor;

  TorchBackend(const GraphTensors& graph, std::map<std::string, Tensor> weights)
      : graph_(graph), weights_(std::move(weights)) {}

  [[nodiscard]] Tensor features(Side side) const { return graph_.at(side).features; }
  [[nodiscard]] Tensor dense(const Dense<Tensor>& layer) const {
    return apply_dense(layer, weights_.at(layer.name + ".weight"), weights_.at(layer.name + ".bias"));
  }
  [[nodiscard]] Tensor messages(const std::string& name, Side side, const Tensor& own,
                                const Tensor& sent) const {
    return sum_messages(graph_.at(side).edges, own, sent, weights_.at(name));
  }

 private:
  const GraphTensors& graph_;
  std::map<std::string, Tensor> weights_;
};

/// For coverage C, with y the selective head's probability, SelectiveNet's loss is the mean cross-entropy
/// weighted by y as well, plus lambda * max(0, C - mean y)^2.
Tensor loss_of(const Tensor& logits, const Labels& labels, const Tensor& coverages) {
  const auto parts = logits.t().contiguous().split_with_sizes({labels.targets.size(0), coverages.size(0)});
  const Tensor &predictions = parts[0], &heads = parts[1];
  const Tensor entropies =
      (labels.weights * (at::softplus(predictions) - labels.targets * predictions)).sum(0);
  if (heads.size(0) == 0) return entropies.sum();
  const Tensor accepted = heads.sigmoid();
  const Tensor risks = (accepted * entropies).sum(1) / ((accepted * labels.column_weights).sum(1) + 1e-6);
  const Tensor shortfalls = (coverages - (accepted * labels.labelled).sum(1)).relu();
  return entropies.sum() + (risks + coverage_penalty * shortfalls.square()).mean();
}

}  // namespace

/// The trained weights lie end to end in one tensor, so that a step of Adam takes a few operations in all.
class Student::State {
 public:
  State(const Network& network, const Lesson& lesson, at::Device device)
      : first_(network), lesson_(lesson), coverages_(borrow(lesson.coverages).to(device)) {
    const FlushDenormals flush;
    for (const Example& example : lesson.examples) {
      for (const Side side : {Side::columns, Side::rows})
        graphs_[example.graph.get()].try_emplace(side, *example.graph, side, network.weights, device);
      labels_.emplace_back(example, device);
    }
    flat_ = join(network.weights).to(device).requires_grad_();
    mean_ = flat_.new_zeros(flat_.sizes());
    square_ = mean_.clone();
    anchor_ = (lesson.start ? flat_.detach() : mean_).clone();
    pace_ = mean_ + 1;
    for (const auto& [name, pace] : split(pace_))
      if (name.starts_with("output.")) pace.fill_(output_pace);
  }

  [[nodiscard]] Tensor outputs(int example) const {
    TorchBackend backend(graphs_.at(lesson_.examples.at(example).graph.get()), split(flat_));
    return logits(backend, first_.shape);
  }
  [[nodiscard]] Tensor loss(int example) const {
    return loss_of(outputs(example), labels_[example], coverages_);
  }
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
    flat_.lerp_(anchor_, rate * weight_decay)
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
  const Lesson& lesson_;
  Tensor coverages_;
  std::map<const Graph*, GraphTensors> graphs_;
  std::vector<Labels> labels_;
  Tensor flat_, pace_, mean_, square_;
  Tensor anchor_;  ///< What the weights decay towards.
  int steps_ = 0;
};

Device best_device() { return cuda::compiled && at::hasCUDA() ? Device::cuda : Device::cpu; }

Student::Student(const Network& network, const Lesson& lesson, Device device) {
  at::set_num_threads(1);
  // Each step frees and allocates the same tensors. Memory given back to the system would fault in again.
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, -1);
  state_ = std::make_unique<State>(network, lesson, device == Device::cuda ? at::kCUDA : at::kCPU);
}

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
