#include "techniques/memory/archive.hpp"

#include <algorithm>
#include <cmath>

#include "policy/reading.hpp"
#include "techniques/memory/memory.hpp"

namespace dejamip::memory {
namespace {

constexpr int version = 1;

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

double Archive::datum(int instance, std::size_t feature) const {
  return mean[feature] + deviation[feature] * points[instance * features.size() + feature] / 100;
}

Part Archive::to_part() const {
  const auto list = [](const std::vector<double>& values) { return Tensor{{values.size()}, values}; };
  const auto count = static_cast<std::size_t>(instances);
  Part part{.name = std::string(memory_technique.name),
            .version = version,
            .tensors = {{"starts", {{}, {1.0 * starts}}},
                        {"neighbourhood nodes", {{}, {1.0 * neighbourhood_nodes}}},
                        {"least share", {{}, {least_share}}},
                        {"solutions", {{count, columns()}, solutions}},
                        {"features", list(features)},
                        {"mean", list(mean)},
                        {"deviation", list(deviation)},
                        {"points", {{count, features.size()}, points}},
                        {"pseudocosts", {{pseudocosts.size() / 4, 4}, pseudocosts}}}};
  layout.store(part);
  return part;
}

Archive Archive::from_part(const Part& part) {
  require_readable(part.version == version);
  const auto values = [&](const char* name) { return finite_values(part, name); };
  const auto count = [&](const char* name) { return static_cast<int>(number(part, name, 0, 1e9)); };
  Archive archive{.layout = Layout::load(part),
                  .starts = count("starts"),
                  .neighbourhood_nodes = count("neighbourhood nodes"),
                  .least_share = part.tensors.contains("least share") ? number(part, "least share", 0, 1) : 0,
                  .solutions = values("solutions"),
                  .features = values("features"),
                  .mean = values("mean"),
                  .deviation = values("deviation"),
                  .points = values("points"),
                  .pseudocosts = values("pseudocosts")};
  const std::size_t columns = archive.columns(), features = archive.features.size();
  const std::size_t instances = archive.solutions.size() / std::max<std::size_t>(columns, 1);
  const double data_size = 3.0 * (columns + archive.layout.row_keys.size());
  require_readable(
      archive.solutions.size() == instances * columns && archive.points.size() == instances * features &&
      archive.mean.size() == features && archive.deviation.size() == features &&
      (archive.pseudocosts.empty() || archive.pseudocosts.size() == 4 * columns) &&
      std::ranges::all_of(archive.features, [&](double place) { return whole_below(place, data_size); }));
  archive.instances = instances;
  return archive;
}

}  // namespace dejamip::memory
