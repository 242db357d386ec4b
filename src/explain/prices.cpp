#include "explain/prices.hpp"

#include "engines/linear_program.hpp"

namespace dejamip::explain {

Relaxation prices_at(const Model& model, std::span<const double> x, const Deadline& deadline) {
  Model fixed = model;
  for (int j = 0; j < model.column_count(); ++j)
    if (model.is_integer(j)) fixed.lower[j] = fixed.upper[j] = x[j];
  return LinearProgram(fixed).solve(deadline);
}

}  // namespace dejamip::explain
