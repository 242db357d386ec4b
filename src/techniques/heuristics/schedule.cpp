#include "techniques/heuristics/schedule.hpp"

#include <algorithm>
#include <cmath>

#include "policy/reading.hpp"

namespace dejamip::heuristics {
namespace {

/// A heuristic's tensor holds its two rates, its two sets of totals, and then its weights.
constexpr std::size_t head = 8, width = head + std::tuple_size_v<Weights>;
/// Far beyond what a fit gives, and far from overflow when a later fit goes on from it.
constexpr double largest_value = 1e12;

int whole(double value, int least, int most) {
  require_readable(value >= least && value <= most && value == std::floor(value));
  return static_cast<int>(value);
}

Rule read_rule(const std::vector<double>& values) {
  require_readable(values.size() == width);
  for (std::size_t k = 0; k < width; ++k)
    require_readable(std::abs(values[k]) <= largest_value && (k >= head || values[k] >= 0));
  Rule rule{.root = whole(values[0], 0, HeuristicAdvice::highest_rate),
            .tree = whole(values[1], 0, HeuristicAdvice::highest_rate),
            .at_root = {values[2], values[3], values[4]},
            .in_tree = {values[5], values[6], values[7]}};
  std::copy(values.begin() + head, values.end(), rule.weights.begin());
  return rule;
}

/// For `inspect`, and for telling schedules apart.
std::string describe(const Rule& rule, int keenness) {
  constexpr std::array nodes{" at the best nodes", " at good nodes", " at all but poor nodes"};
  const auto pace = [](int rate) {
    return rate == 0 ? "off" : rate == 1 ? "as usual" : std::to_string(rate) + "x";
  };
  return "root " + (rule.root > 1 ? "favoured" : pace(rule.root)) + ", tree " + pace(rule.tree) +
         (rule.chooses_nodes() ? nodes[keenness + 1] : "");
}

}  // namespace

Part Schedule::to_part() const {
  Part part{.name = std::string(part_name),
            .version = version,
            .tensors = {{"keenness", {{}, {1.0 * form.keenness}}},
                        {"by node", {{}, {1.0 * form.by_node}}},
                        {"extra runs", {{}, {1.0 * extra_runs}}}}};
  for (const auto& [name, rule] : rules) {
    std::vector<double> values{1.0 * rule.root, 1.0 * rule.tree};
    for (const Totals& totals : {rule.at_root, rule.in_tree})
      values.insert(values.end(), {totals.successes, totals.gain, totals.cost});
    values.insert(values.end(), rule.weights.begin(), rule.weights.end());
    part.tensors[name] = {{width}, std::move(values)};
    if (!rule.is_usual()) part.fields[name] = describe(rule, form.keenness);
  }
  return part;
}

Schedule Schedule::from_part(const Part& part) {
  require_readable(part.version == version);
  Schedule schedule{
      .form = {whole(number(part, "keenness", -1, 1), -1, 1), number(part, "by node", 0, 1) > 0},
      .extra_runs = number(part, "extra runs", 0, 1) > 0};
  for (const auto& [name, tensor] : part.tensors)
    if (name.find('/') != std::string::npos) schedule.rules[name] = read_rule(finite_values(part, name));
  return schedule;
}

}  // namespace dejamip::heuristics
