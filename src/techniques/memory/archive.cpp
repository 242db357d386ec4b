#include "techniques/memory/archive.hpp"

#include <algorithm>
#include <cmath>

#include "techniques/memory/memory.hpp"

namespace dejamip::memory {
namespace {

constexpr int version = 1;

void require(bool holds) {
  if (!holds) throw InputError("this release cannot read its layout; upgrade dejamip or train again");
}

bool whole_below(double value, double limit) {
  return value >= 0 && value < limit && value == std::floor(value);
}

}  // namespace

std::vector<double> Archive::point(std::span<const double> data) const {
  std::vector<double> standardised(features.size());
  for (std::size_t f = 0; f < features.size(); ++f) {
    const double value = (data[static_cast<std::size_t>(features[f])] - mean[f]) / deviation[f];
    // Whole numbers of hundredths are exact enough for a distance, and take two bytes in a policy.
    standardised[f] = std::isfinite(value) ? std::round(100 * std::clamp(value, -100.0, 100.0)) : 0;
  }
  return standardised;
}

Part Archive::to_part() const {
  const auto list = [](const std::vector<double>& values) { return Tensor{{values.size()}, values}; };
  const auto count = static_cast<std::size_t>(instances);
  return {.name = std::string(memory_technique.name),
          .version = version,
          .fields = {{"structure", layout.structure}},
          .tensors = {{"column keys", list(layout.column_keys)},
                      {"row keys", list(layout.row_keys)},
                      {"starts", {{}, {1.0 * starts}}},
                      {"neighbourhood nodes", {{}, {1.0 * neighbourhood_nodes}}},
                      {"solutions", {{count, columns()}, solutions}},
                      {"features", list(features)},
                      {"mean", list(mean)},
                      {"deviation", list(deviation)},
                      {"points", {{count, features.size()}, points}},
                      {"pseudocosts", {{pseudocosts.size() / 4, 4}, pseudocosts}}}};
}

Archive Archive::from_part(const Part& part) {
  require(part.version == version && part.fields.contains("structure"));
  const auto values = [&](const char* name) -> const std::vector<double>& {
    require(part.tensors.contains(name));
    const std::vector<double>& found = part.tensors.at(name).values;
    require(std::ranges::all_of(found, [](double value) { return std::isfinite(value); }));
    return found;
  };
  const auto count = [&](const char* name) {
    require(values(name).size() == 1 && whole_below(values(name)[0], 1e9));
    return static_cast<int>(values(name)[0]);
  };
  Archive archive{.layout = {values("column keys"), values("row keys"), part.fields.at("structure")},
                  .starts = count("starts"),
                  .neighbourhood_nodes = count("neighbourhood nodes"),
                  .solutions = values("solutions"),
                  .features = values("features"),
                  .mean = values("mean"),
                  .deviation = values("deviation"),
                  .points = values("points"),
                  .pseudocosts = values("pseudocosts")};
  const std::size_t columns = archive.columns(), features = archive.features.size();
  const std::size_t instances = archive.solutions.size() / std::max<std::size_t>(columns, 1);
  const double data_size = 3.0 * (columns + archive.layout.row_keys.size());
  require(archive.solutions.size() == instances * columns && archive.points.size() == instances * features &&
          archive.mean.size() == features && archive.deviation.size() == features &&
          (archive.pseudocosts.empty() || archive.pseudocosts.size() == 4 * columns) &&
          std::ranges::all_of(archive.features, [&](double place) { return whole_below(place, data_size); }));
  archive.instances = instances;
  return archive;
}

}  // namespace dejamip::memory
