#include "techniques/heuristics/features.hpp"

#include <algorithm>
#include <cmath>

namespace dejamip::heuristics {
namespace {

double share(double part, double whole, double undefined = 0) {
  const double ratio = part / whole;
  return whole > 0 && !std::isnan(ratio) ? std::clamp(ratio, 0.0, 1.0) : undefined;
}

/// The root spreads out the small distances, which are the usual ones.
double distance(double low, double high) {
  return low >= high ? 0 : std::sqrt(share(high - low, std::max(std::abs(low), std::abs(high)), 1));
}

}  // namespace

Features features_of(const HeuristicNode& node) {
  const double root_gap = node.incumbent - node.root_bound, gap = node.incumbent - node.bound;
  return {share(node.depth, node.depth + 10.0),
          1.0 * node.starts_plunge,
          1.0 * (node.incumbent < infinity),
          distance(node.bound, node.incumbent),
          share(gap, root_gap, 1),
          distance(node.root_bound, node.objective),
          share(node.objective - node.root_bound, root_gap),
          share(node.objective - node.bound, gap),
          share(node.unfixed, node.integers),
          std::sqrt(share(node.fractional, node.integers)),
          share(2 * node.fractionality, node.fractional),
          share(node.work - node.work_at_incumbent, node.work)};
}

}  // namespace dejamip::heuristics
