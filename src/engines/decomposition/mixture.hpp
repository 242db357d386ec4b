#pragma once
#include "engines/decomposition/formulation.hpp"

namespace dejamip::branch_price {

/// A solution of the master.
struct Mixture {
  std::vector<Share> shares;  ///< With positive weights.
  std::vector<double> own;    ///< The values of the master's own columns.

  /// By variable.
  [[nodiscard]] std::vector<double> totals(const Formulation& formulation) const;
};

/// The points of a group that agree in their integer columns. Their mean is a point of the block too.
struct Cluster {
  Pattern integers;
  std::vector<const Share*> members;
  double weight = 0;
};

[[nodiscard]] std::vector<Cluster> clusters_of(const Formulation& formulation, const Mixture& mixture,
                                               int group);

/// The point of the model that the mixture stands for, if it is whole. In a group of several copies that
/// takes a whole weight for each cluster, which is dealt out to as many copies; whole totals are not enough.
[[nodiscard]] std::optional<std::vector<double>> whole_point(const Formulation& formulation,
                                                             const Mixture& mixture);

}  // namespace dejamip::branch_price
