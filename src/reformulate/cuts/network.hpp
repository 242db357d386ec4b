#pragma once
#include <cstdint>

#include "reformulate/cuts/derivation.hpp"

namespace dejamip::cuts {

/// A layer's multipliers as dense arrays, with the cut as the fastest index.
struct DenseLayer {
  int width = 0;
  std::vector<double> weights;           ///< By input: the network's sides, then the earlier layers' cuts.
  std::vector<double> fractions;         ///< As in Multipliers.
  std::vector<std::uint8_t> from_upper;  ///< By column.
};

struct LayerGradient {
  /// The slope in each weight, from the right at zero.
  std::vector<double> weights;
  /// How much less the slope is from the left, which matters for a weight of zero.
  std::vector<double> kinks;
  std::vector<double> fractions;
};

/// The cuts that Deriver gives, but for its rounding, as a function that can be differentiated: a subadditive
/// network (Chételat and Lodi 2023). Its work for a layer is the width times the nonzeros of the layer's
/// inputs.
class Network {
 public:
  /// `base` holds no cuts, and outlives this.
  explicit Network(const Deriver& base);

  /// Those that can be weighed. An equation has one.
  [[nodiscard]] const std::vector<int>& sides() const { return sides_; }
  /// The input that stands for a side, or -1, and the sign with which it does.
  [[nodiscard]] std::pair<int, double> input_of(int side) const;
  [[nodiscard]] int cuts() const { return cuts_; }
  [[nodiscard]] double operations() const { return operations_; }

  /// For a layer that comes after `earlier` cuts.
  [[nodiscard]] DenseLayer to_dense(std::span<const Multipliers> layer, int earlier) const;
  [[nodiscard]] std::vector<Multipliers> to_sparse(const DenseLayer& layer) const;

  void clear() { depth_ = cuts_ = 0; }
  /// Adds a layer's cuts.
  void forward(const DenseLayer& layer);
  /// Without the entries that are only rounding.
  [[nodiscard]] Cut cut(int index) const;

  /// Adds to a loss's derivative: `factor` times `by_entry` for the cut's entries, and `by_lower` for its
  /// side.
  void pull(int index, std::span<const double> by_entry, double factor, double by_lower);
  /// Call it from the last layer to the first, once all pulls on the layer are in. With `on_support`, an
  /// input whose weights are all zero gets no gradient.
  [[nodiscard]] LayerGradient backward(int layer, bool on_support = false);

 private:
  /// Arrays are by column, then by cut. The side is one more column.
  struct Pass {
    DenseLayer layer;
    int first_cut;
    std::vector<double> fractions, combined, output, pulls;
  };

  [[nodiscard]] std::pair<const Pass&, int> locate(int index) const;
  /// Calls visit(column, value) on an input's entries and side.
  void for_entries(int input, const auto& visit) const;
  [[nodiscard]] bool is_equation(int input) const {
    return input < sides_.size() && base_.is_equation(sides_[input]);
  }
  /// The direction in which a column leaves the bound that a cut measures it from, and that bound.
  [[nodiscard]] std::pair<double, double> orientation(const DenseLayer& layer, int column, int cut) const;
  [[nodiscard]] std::vector<double> through_rounding(Pass& pass, LayerGradient& gradient) const;

  const Deriver& base_;
  int columns_;
  std::vector<int> sides_, input_of_side_;
  std::vector<Pass> passes_;  ///< Those beyond the depth keep their memory.
  int depth_ = 0, cuts_ = 0;
  double operations_ = 0;
};

}  // namespace dejamip::cuts
