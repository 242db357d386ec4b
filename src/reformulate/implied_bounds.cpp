#include "reformulate/implied_bounds.hpp"

#include <cmath>
#include <tuple>

#include "model/check.hpp"
#include "reformulate/sum.hpp"

namespace dejamip {
namespace {

constexpr double largest_implied_bound = 1e9;

}  // namespace

void imply_bounds(Model& model) {
  for (int j = 0; j < model.column_count(); ++j)
    std::tie(model.lower[j], model.upper[j]) = usable_bounds(model, j);
  for (int pass = 0, found = 1; pass < 4 && found > 0; ++pass) {
    found = 0;
    for (int side = 0; side < 2 * model.row_count(); ++side) {
      const int i = side / 2;
      const double sign = side % 2 == 0 ? 1 : -1, rhs = sign > 0 ? model.row_lower[i] : -model.row_upper[i];
      if (std::isinf(rhs)) continue;
      const auto best = [&](const Entry& entry) {
        return (sign * entry.value > 0 ? model.upper : model.lower)[entry.index];
      };
      Sum need{rhs};
      int unbounded = 0;
      for (const Entry& entry : model.rows[i]) {
        unbounded += std::isinf(best(entry));
        if (!std::isinf(best(entry))) need.add(-sign * entry.value, best(entry));
      }
      for (const Entry& entry : model.rows[i]) {
        const double a = sign * entry.value;
        double& missing = (a > 0 ? model.lower : model.upper)[entry.index];
        if (!std::isinf(missing) || unbounded > std::isinf(best(entry))) continue;
        Sum own = need;
        if (unbounded == 0) own.add(a, best(entry));
        const double bound = (own.at_least() - 1e-9 * std::abs(own.value)) / a;
        if (std::abs(bound) > largest_implied_bound) continue;
        missing = !model.is_integer(entry.index) ? bound
                  : a > 0                        ? std::ceil(bound - 1e-6)
                                                 : std::floor(bound + 1e-6);
        ++found;
      }
    }
  }
}

}  // namespace dejamip
