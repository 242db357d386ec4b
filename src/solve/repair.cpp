#include "solve/repair.hpp"

#include <cmath>

#include "engines/restriction.hpp"

namespace dejamip {

std::optional<std::vector<double>> complete(const Model& model, std::span<const double> x,
                                            const Deadline& deadline) {
  std::vector<Range> fixings;
  for (int j = 0; j < model.column_count(); ++j) {
    if (!model.is_integer(j)) continue;
    if (!std::isfinite(x[j])) return std::nullopt;
    fixings.push_back({j, std::round(x[j]), std::round(x[j])});
  }
  if (fixings.empty() || fixings.size() == x.size()) return std::nullopt;

  // Sets, semi-continuous columns and quadratic terms can leave more than an LP, hence the node limit.
  Incumbents found(model);
  const Task task{.model = model, .incumbents = found, .limits = {.deadline = deadline, .nodes = 200}};
  Restriction(model, fixings).search(task, [](const Task& rest) {
    return (highs_engine().supports(rest.model) ? highs_engine() : scip_engine()).run(rest);
  });
  auto best = found.best();
  return best ? std::optional(std::move(best->x)) : std::nullopt;
}

Incumbents::Repair repair_by_completing(const Model& model, const Deadline& deadline) {
  return [&model, deadline](std::span<const double> x) { return complete(model, x, deadline); };
}

}  // namespace dejamip
