#pragma once
#include <span>
#include <vector>

#include "features/layout.hpp"
#include "hooks/hooks.hpp"
#include "policy/policy.hpp"

namespace dejamip::memory {

/// What a memory part holds. Columns are those of `layout`, and matrices have one row for each instance.
struct Archive {
  Layout layout;
  int starts = 0;               ///< How many past solutions to offer.
  int neighbourhood_nodes = 0;  ///< The node limit of each consensus neighbourhood; none are offered at zero.
  /// The lowest `matched_share` of an instance that it has learned from; zero in a part of the first release.
  double least_share = 0;

  int instances = 0;
  std::vector<double> solutions;  ///< A matrix.
  /// Places in `data_of` that vary between instances. There are none if nothing but costs varies: then every
  /// past solution is feasible, and today's objective says best which are near.
  std::vector<double> features;
  std::vector<double> mean, deviation;  ///< Of each feature.
  std::vector<double> points;           ///< A matrix of standardised features.
  std::vector<double> pseudocosts;      ///< Empty, or for each column: down, up, and their two counts.

  [[nodiscard]] std::size_t columns() const { return layout.column_keys.size(); }
  [[nodiscard]] std::span<const double> solution(int instance) const {
    return std::span(solutions).subspan(instance * columns(), columns());
  }
  [[nodiscard]] Pseudocost pseudocost(std::size_t column) const {
    const double* stored = &pseudocosts[4 * column];
    return {stored[0], stored[1], stored[2], stored[3]};
  }
  /// The value that a feature had in an instance, as nearly as its point tells.
  [[nodiscard]] double datum(int instance, std::size_t feature) const;
  /// Standardises the features of one instance's data. A missing value counts as the mean.
  [[nodiscard]] std::vector<double> point(std::span<const double> data) const;

  [[nodiscard]] Part to_part() const;
  /// Throws InputError for a part whose version or layout it cannot read.
  [[nodiscard]] static Archive from_part(const Part& part);
};

}  // namespace dejamip::memory
