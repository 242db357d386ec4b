#pragma once
#include <functional>
#include <optional>
#include <span>

#include "dejamip/model.hpp"

namespace dejamip::testing {

/// Visits every feasible point of a plain model whose columns are all bounded integers.
/// It shares no code with the solution check or the engines.
void for_each_feasible_point(const Model& model, const std::function<void(std::span<const double>)>& visit);

/// The optimum of such a model in its own sense, with the offset; nothing if it is infeasible.
[[nodiscard]] std::optional<double> optimum_by_enumeration(const Model& model);

struct RandomShape {
  int columns = 10, rows = 6;
  double continuous_share = 0;  ///< With none, the model can be enumerated.
  bool free_columns = false;    ///< Some continuous columns lose a bound or both; the model may be unbounded.
  bool badly_scaled = false;    ///< Rows are multiplied by powers of ten from 1e-2 to 1e4.
};

/// A seeded minimisation with equations, ranges, general integers and many ties. Most are feasible.
[[nodiscard]] Model random_model(unsigned seed, const RandomShape& shape = {});

}  // namespace dejamip::testing
