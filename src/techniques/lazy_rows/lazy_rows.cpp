#include "techniques/lazy_rows/lazy_rows.hpp"

#include "policy/reading.hpp"

namespace dejamip {
namespace lazy_rows {
namespace {

constexpr int version = 1;
/// Shorter rows cost an LP little, and presolve and propagation need them.
constexpr std::size_t shortest_predicted = 4, shortest_unseen = 12;

}  // namespace

std::vector<int> Forecast::rows(const Model& model) const {
  enum class Past : std::uint8_t { unseen, slack, binding };
  std::vector<Past> past(model.row_count());
  if (layout) {
    const std::optional<Match> found = match(*layout, model);
    if (!found) return {};
    for (std::size_t k = 0; k < seen.size(); ++k)
      if (found->rows[k] != Match::absent && seen[k] > 0)
        past[found->rows[k]] = bound[k] <= tolerance * seen[k] ? Past::slack : Past::binding;
  }
  std::vector<int> lazy;
  for (int i = 0; i < model.row_count(); ++i)
    if (model.row_lower[i] < model.row_upper[i] && past[i] != Past::binding &&
        model.rows[i].size() >= (past[i] == Past::slack ? shortest_predicted : shortest_unseen))
      lazy.push_back(i);
  return lazy;
}

Part Forecast::to_part() const {
  Part part{.name = std::string(lazy_rows_technique.name),
            .version = version,
            .tensors = {{"screened", {{}, {1.0 * screened}}}, {"tolerance", {{}, {tolerance}}}}};
  if (!layout) return part;
  layout->store(part);
  part.tensors["seen"] = {{seen.size()}, seen};
  part.tensors["bound"] = {{bound.size()}, bound};
  return part;
}

Forecast Forecast::from_part(const Part& part) {
  require_readable(part.version == version);
  Forecast forecast{number(part, "screened", 0, 1) > 0, number(part, "tolerance", 0, 1)};
  if (!part.tensors.contains("seen")) return forecast;
  forecast.layout = Layout::load(part);
  forecast.seen = finite_values(part, "seen");
  forecast.bound = finite_values(part, "bound");
  require_readable(forecast.seen.size() == forecast.layout->row_keys.size() &&
                   forecast.bound.size() == forecast.seen.size());
  return forecast;
}

}  // namespace lazy_rows

int apply_lazy_rows(const Part& part, const Model& model, Plan& plan) {
  const auto forecast = lazy_rows::Forecast::from_part(part);
  if (!model.is_plain()) return 0;
  plan.primal.lazy = {forecast.rows(model), forecast.screened, plan.meter};
  return static_cast<int>(plan.primal.lazy.rows.size());
}

}  // namespace dejamip
