#include "families/grid.hpp"

#include <algorithm>
#include <set>

#include "families/generators.hpp"

namespace dejamip::generators {
namespace {

using Matrix = std::vector<std::vector<double>>;

/// Each bus joins the nearest of those before it, so that early lines form a long backbone and late ones are
/// local. Half of the buses then get a line to the nearest bus that they do not yet reach directly.
std::vector<Grid::Line> draw_lines(int buses, Random& random) {
  std::vector<Point> sites;
  sites.reserve(buses);
  for (int b = 0; b < buses; ++b) sites.emplace_back(random);
  std::vector<Grid::Line> lines;
  std::set<std::pair<int, int>> joined;
  const auto join_nearest = [&](int bus, int candidates) {
    std::pair<double, int> nearest{infinity, bus};
    for (int other = 0; other < candidates; ++other)
      if (other != bus && !joined.contains(std::minmax(bus, other)))
        nearest = std::min(nearest, {sites[bus].distance(sites[other]), other});
    const auto [length, other] = nearest;
    if (other == bus) return;
    joined.insert(std::minmax(bus, other));
    lines.push_back({other, bus, rounded(0.02 + length * random.real(0.3, 0.6))});
  };
  for (int b = 1; b < buses; ++b) join_nearest(b, b);
  for (int b = buses - 1; b >= buses / 2; --b) join_nearest(b, buses);
  return lines;
}

/// Gauss-Jordan elimination, which needs no pivoting on a positive definite matrix.
void invert(Matrix& matrix) {
  for (std::size_t k = 0; k < matrix.size(); ++k) {
    const double pivot = std::exchange(matrix[k][k], 1);
    for (double& value : matrix[k]) value /= pivot;
    for (std::size_t i = 0; i < matrix.size(); ++i) {
      if (i == k) continue;
      const double factor = std::exchange(matrix[i][k], 0);
      for (std::size_t j = 0; j < matrix.size(); ++j) matrix[i][j] -= factor * matrix[k][j];
    }
  }
}

/// [a][b] is the voltage angle at bus a when one unit of power enters at bus b and leaves at the first bus.
Matrix angles(const std::vector<Grid::Line>& lines, int buses) {
  Matrix susceptance(buses, std::vector<double>(buses));
  susceptance[0][0] = 1;  // A line to earth.
  for (const auto& [from, to, reactance] : lines)
    for (const auto& [near, far] : {std::pair{from, to}, {to, from}}) {
      susceptance[near][near] += 1 / reactance;
      susceptance[near][far] -= 1 / reactance;
    }
  invert(susceptance);
  return susceptance;
}

}  // namespace

Grid::Grid(int buses, Random& random) : lines(draw_lines(buses, random)), load_share(buses) {
  for (double& share : load_share) {
    const double size = random.real(0.3, 1);
    share = size * size * size;
  }
  const double total = std::accumulate(load_share.begin(), load_share.end(), 0.0);
  for (double& share : load_share) share /= total;

  const Matrix angle = angles(lines, buses);
  for (const auto& [from, to, reactance] : lines) {
    std::vector<double>& factors = shift_factors.emplace_back(buses);
    for (int b = 0; b < buses; ++b) factors[b] = (angle[from][b] - angle[to][b]) / reactance;
    const double of_load = std::inner_product(factors.begin(), factors.end(), load_share.begin(), 0.0);
    for (double& factor : factors) factor -= of_load;
  }
}

std::optional<double> Grid::outage_factor(int line, int lost) const {
  const auto transfer = [&](int l) {
    return shift_factors[l][lines[lost].from] - shift_factors[l][lines[lost].to];
  };
  const double by_other_paths = 1 - transfer(lost);
  if (by_other_paths < 1e-6) return std::nullopt;
  return line == lost ? -1 : transfer(line) / by_other_paths;
}

}  // namespace dejamip::generators
