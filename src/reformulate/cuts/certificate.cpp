#include "reformulate/cuts/certificate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "files/files.hpp"
#include "policy/reading.hpp"
#include "reformulate/sum.hpp"

namespace dejamip::cuts {
namespace {

constexpr int version = 1;
constexpr std::string_view part_name = "certificate";

int as_index(double value, double count) {
  require_readable(value >= 0 && value < count && value == std::floor(value));
  return static_cast<int>(value);
}

std::span<const double> table(const Part& part, const std::string& name, std::size_t width) {
  const std::span<const double> values = finite_values(part, name);
  require_readable(values.size() % width == 0);
  return values;
}

}  // namespace

void store(const Layers& layers, Part& part) {
  std::vector<double> cuts, weights, from_upper;
  double number = 0;
  for (std::size_t layer = 0; layer < layers.size(); ++layer)
    for (const Multipliers& cut : layers[layer]) {
      cuts.insert(cuts.end(), {1.0 * layer, cut.fraction});
      for (const auto& [side, weight] : cut.weights)
        weights.insert(weights.end(), {number, 1.0 * side, weight});
      for (const int j : cut.from_upper) from_upper.insert(from_upper.end(), {number, 1.0 * j});
      ++number;
    }
  part.tensors["cuts"] = {{cuts.size() / 2, 2}, cuts};
  part.tensors["weights"] = {{weights.size() / 3, 3}, weights};
  part.tensors["from upper"] = {{from_upper.size() / 2, 2}, from_upper};
}

Layers load_layers(const Part& part) {
  const std::span<const double> cuts = table(part, "cuts", 2), weights = table(part, "weights", 3),
                                from_upper = table(part, "from upper", 2);
  constexpr double any = std::numeric_limits<int>::max();
  std::vector<Multipliers> all(cuts.size() / 2);
  for (std::size_t k = 0; k < weights.size(); k += 3)
    all[as_index(weights[k], all.size())].weights.push_back({as_index(weights[k + 1], any), weights[k + 2]});
  for (std::size_t k = 0; k < from_upper.size(); k += 2)
    all[as_index(from_upper[k], all.size())].from_upper.push_back(as_index(from_upper[k + 1], any));
  Layers layers;
  for (std::size_t k = 0; k < all.size(); ++k) {
    if (k == 0 || cuts[2 * k] != cuts[2 * k - 2]) layers.emplace_back();
    all[k].fraction = cuts[2 * k + 1];
    layers.back().push_back(std::move(all[k]));
  }
  return layers;
}

Certificate Certificate::load(const std::filesystem::path& file) {
  const std::string bytes = read_file(file);
  if (bytes.find("__metadata__") > 16)
    throw InputError(fmt::format("{} is not a certificate; `dejamip bound` makes one", file.string()));
  const Policy contents = Policy::decode(bytes, file.string());
  if (contents.parts.size() != 1 || contents.parts[0].name != part_name)
    throw InputError(fmt::format("{} is a policy, not a certificate", file.string()));
  const Part& part = contents.parts[0];
  require_readable(part.version == version);
  return {load_layers(part), finite_values(part, "duals"), number(part, "bound", -infinity, infinity)};
}

bool Certificate::is_one(const std::filesystem::path& file) try {
  static_cast<void>(load(file));
  return true;
} catch (const InputError&) {
  return false;
}

void Certificate::save(const std::filesystem::path& file) const {
  Part part{.name = std::string(part_name),
            .version = version,
            .tensors = {{"duals", {{duals.size()}, duals}}, {"bound", {{}, {bound}}}}};
  store(layers, part);
  Policy{.parts = {std::move(part)}}.save(file);
}

double proven_bound(const Model& model, const Layers& layers, std::span<const double> duals, int* excused) {
  std::size_t rows = model.row_count();
  for (const std::vector<Multipliers>& layer : layers) rows += layer.size();
  if (duals.size() != rows) return -infinity;
  Deriver deriver(model);
  for (const std::vector<Multipliers>& layer : layers) deriver.append(layer);
  const Model& whole = deriver.model();
  std::vector<Sum> costs(whole.column_count());
  double least_cost = 1;
  for (int j = 0; j < whole.column_count(); ++j) {
    costs[j].value = whole.cost[j];
    if (whole.cost[j] != 0) least_cost = std::min(least_cost, std::abs(whole.cost[j]));
  }
  Sum bound;
  for (int i = 0; i < whole.row_count(); ++i) {
    const double side = duals[i] > 0 ? whole.row_lower[i] : whole.row_upper[i];
    if (duals[i] == 0 || std::isinf(side)) continue;
    bound.add(duals[i], side);
    for (const auto& [j, value] : whole.rows[i]) costs[j].add(-duals[i], value);
  }
  for (int j = 0; j < whole.column_count(); ++j) {
    const double least = costs[j].at_least(), most = costs[j].value + 2 * costs[j].error;
    const double unpaid =
        std::max({0.0, whole.upper[j] == infinity ? -least : 0, whole.lower[j] == -infinity ? most : 0});
    if (!std::isfinite(least) || !std::isfinite(most) ||
        unpaid > 1e-9 * std::max(std::abs(whole.cost[j]), least_cost))
      return -infinity;
    if (unpaid > 0 && excused != nullptr) ++*excused;
    double worst = std::isinf(whole.lower[j]) && std::isinf(whole.upper[j]) ? 0 : infinity;
    for (const double end : {whole.lower[j], whole.upper[j]})
      if (!std::isinf(end)) worst = std::min({worst, least * end, most * end});
    bound.add(worst, 1);
  }
  return std::isfinite(bound.at_least()) ? bound.at_least() : -infinity;
}

}  // namespace dejamip::cuts
