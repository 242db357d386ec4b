#include "fit/fused.hpp"

#include <ATen/ops/addmm.h>
#include <ATen/ops/cat.h>
#include <torch/csrc/autograd/custom_function.h>

#include "fit/cuda_kernels.hpp"
#include "nn/kernels.hpp"

namespace dejamip::nn {
namespace {

using at::Tensor;
using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// Null for an undefined tensor.
float* row(const Tensor& matrix, std::int64_t index = 0) {
  return matrix.defined() ? matrix.data_ptr<float>() + index * matrix.size(-1) : nullptr;
}
int columns(const Tensor& matrix) { return matrix.defined() ? static_cast<int>(matrix.size(1)) : 0; }

/// The rows of `left` from `first` on, times `right`.
Term times(const Tensor& left, int first, const float* right) {
  return {row(left, first), columns(left), 1, columns(left), right};
}

struct SumMessages : torch::autograd::Function<SumMessages> {
  static Messages operands(const variable_list& inputs) {
    const Tensor &own = inputs[0], &sent = inputs[1], &edge = inputs[2];
    return {static_cast<int>(own.size(0)),
            columns(own),
            inputs[3].data_ptr<int>(),
            inputs[4].data_ptr<int>(),
            row(inputs[5]),
            row(inputs[6]),
            row(own),
            row(sent),
            row(edge)};
  }

  static Tensor forward(AutogradContext* context, const Tensor& own, const Tensor& sent, const Tensor& edge,
                        const EdgeTensors& edges) {
    const variable_list inputs{own, sent, edge, edges.start, edges.target, edges.value, edges.factor};
    context->save_for_backward(inputs);
    auto* kernel = select_kernels().sum_messages;
    if constexpr (cuda::compiled)
      if (own.is_cuda()) kernel = cuda::sum_messages;
    Tensor sums = own.new_empty(own.sizes());
    kernel(operands(inputs), row(sums));
    return sums;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const variable_list inputs = context->get_saved_variables();
    const Tensor gradient = gradients[0].contiguous(), by_own = gradient.new_empty(inputs[0].sizes());
    const Tensor by_sent = gradient.new_zeros(inputs[1].sizes()),
                 by_edge = gradient.new_zeros(inputs[2].sizes());
    auto* kernel = select_kernels().sum_messages_backward;
    if constexpr (cuda::compiled)
      if (gradient.is_cuda()) kernel = cuda::sum_messages_backward;
    kernel(operands(inputs), row(gradient), {row(by_own), row(by_sent), row(by_edge)});
    return {by_own, by_sent, by_edge, Tensor()};
  }
};

/// A dense layer on the CPU. These matrices are so narrow that the time goes to memory, which libtorch's own
/// operations would pass over once each.
struct DenseLayer : torch::autograd::Function<DenseLayer> {
  static Tensor forward(AutogradContext* context, const Tensor& input,
                        const std::optional<Tensor>& maybe_beside, const std::optional<Tensor>& residual,
                        const Tensor& weight, const Tensor& bias, bool relu) {
    const Tensor beside = maybe_beside.value_or(Tensor());
    const auto nodes = static_cast<int>(input.size(0));
    Tensor output = input.new_empty({nodes, columns(weight)});
    select_kernels().multiply({nodes,
                               columns(weight),
                               {times(input, 0, row(weight)), times(beside, 0, row(weight, columns(input)))},
                               row(bias),
                               row(residual.value_or(Tensor())),
                               relu},
                              row(output));
    context->save_for_backward({input, beside, weight, relu ? output : Tensor()});
    context->saved_data["residual"] = residual.has_value();
    return output;
  }

  static variable_list backward(AutogradContext* context, const variable_list& gradients) {
    const Kernels kernels = select_kernels();
    const variable_list saved = context->get_saved_variables();
    const Tensor &weight = saved[2], &rectified = saved[3], gradient = gradients[0].contiguous();
    const int nodes = static_cast<int>(gradient.size(0)), outputs = columns(gradient);

    const Tensor by_weight = weight.new_zeros(weight.sizes()), by_bias = weight.new_zeros({1, outputs});
    const std::array weight_row{0, columns(saved[0])};
    std::array<Tensor, 2> by_input, turned;
    for (int part = 0; part < 2; ++part) {
      if (!saved[part].defined() || !saved[part].requires_grad()) continue;
      by_input[part] = gradient.new_empty(saved[part].sizes());
      turned[part] = weight.narrow(0, weight_row[part], columns(saved[part])).t().contiguous();
    }
    // The gradient before the ReLU is also the residual's. Without one, it is held for a block at a time.
    const bool residual = context->saved_data["residual"].toBool();
    Tensor inner = gradient;
    if (rectified.defined()) inner = gradient.new_empty({residual ? nodes : node_block, outputs});

    for (int first = 0; first < nodes; first += node_block) {
      const int count = std::min(node_block, nodes - first), place = inner.size(0) == nodes ? first : 0;
      float* block = row(inner, place);
      if (rectified.defined())
        kernels.relu_backward(row(gradient, first), row(rectified, first), count * outputs, block);
      const auto add_to = [&](float* sum, int rows, const Term& term) {
        kernels.multiply({.rows = rows, .columns = outputs, .terms = {term}, .addend = sum}, sum);
      };
      constexpr float one = 1;
      add_to(row(by_bias), 1, {&one, 0, 0, count, block});
      for (int part = 0; part < 2; ++part) {
        const int width = columns(saved[part]);
        add_to(row(by_weight, weight_row[part]), width, {row(saved[part], first), 1, width, count, block});
        if (by_input[part].defined())
          kernels.multiply({count, width, {times(inner, place, row(turned[part]))}},
                           row(by_input[part], first));
      }
    }
    return {by_input[0], by_input[1], residual ? inner : Tensor(), by_weight, by_bias, Tensor()};
  }
};

}  // namespace

Tensor sum_messages(const EdgeTensors& edges, const Tensor& own, const Tensor& sent, const Tensor& edge) {
  return SumMessages::apply(own, sent, edge, edges);
}

Tensor apply_dense(const Dense<Tensor>& layer, const Tensor& weight, const Tensor& bias) {
  if (weight.is_cpu())
    return DenseLayer::apply(layer.input, layer.beside, layer.residual, weight, bias, !layer.linear);
  Tensor output =
      at::addmm(bias, layer.beside ? at::cat({layer.input, *layer.beside}, 1) : layer.input, weight);
  if (layer.residual) output.add_(*layer.residual);
  return layer.linear ? output : output.relu_();
}

}  // namespace dejamip::nn
