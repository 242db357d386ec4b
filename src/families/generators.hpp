#pragma once
#include <cmath>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>

#include "dejamip/model.hpp"
#include "families/random.hpp"

namespace dejamip::generators {

/// Positive numbers, as many as the family's size has.
using Size = std::span<const int>;

Model set_cover(Size size, Random& random);
Model auctions(Size size, Random& random);
Model facility_location(Size size, Random& random);
Model independent_set(Size size, Random& random);
Model knapsack(Size size, Random& random);
Model network_design(Size size, Random& random);
Model lot_sizing(Size size, Random& random);
Model hybrid_vehicle(Size size, Random& random);
Model unit_commitment(Size size, Random& random);
Model item_placement(Size size, Random& random);
Model verification(Size size, Random& random);
Model bin_packing(Size size, Random& random);
Model cutting_stock(Size size, Random& random);
Model assignment(Size size, Random& random);
Model p_median(Size size, Random& random);
Model colouring(Size size, Random& random);
Model routing(Size size, Random& random);
Model matching(Size size, Random& random);
Model quadratic_knapsack(Size size, Random& random);
Model max_cut(Size size, Random& random);
Model portfolio(Size size, Random& random);
Model quadratic_assignment(Size size, Random& random);

/// Plan `number` of a series, each a step later than the last. Each seed's series starts 52 weeks later.
Model rostering(Size size, unsigned seed, unsigned number);

/// Throws InputError with `rule` unless it `holds`.
void require(bool holds, std::string_view rule);

/// Refuses a size whose model, or whose working data, has too many numbers.
void require_at_most_limit(double numbers);

/// label("serve", {0, 4}) is serve_1_5: names count from one.
[[nodiscard]] std::string label(std::string_view stem, std::initializer_list<int> indices);

inline int add_binary(Model& model, double cost, std::string name) {
  return model.add_column(cost, 0, 1, ColumnType::integer, std::move(name));
}

inline int add_continuous(Model& model, double cost, double upper, std::string name) {
  return model.add_column(cost, 0, upper, ColumnType::continuous, std::move(name));
}

/// Adds a row from entries in any order, without their zeros.
void add_row(Model& model, double lower, std::vector<Entry> entries, double upper, std::string name);

/// The load of each bin when the largest weights go first, each into the first bin that has room.
[[nodiscard]] std::vector<int> first_fit(std::vector<int> weights, int capacity);

/// The least capacity, from `least` up, with which first fit needs no more than `bins`.
[[nodiscard]] int capacity_for(const std::vector<int>& weights, int bins, int least);

/// Four decimals keep files short, and hide the last bit in which maths libraries may differ.
[[nodiscard]] inline double rounded(double value) { return std::round(value * 1e4) / 1e4; }

/// A point drawn from the unit square.
struct Point {
  double x, y;

  explicit Point(Random& random) : x(random.real()), y(random.real()) {}
  [[nodiscard]] double distance(const Point& other) const {
    return std::sqrt((x - other.x) * (x - other.x) + (y - other.y) * (y - other.y));
  }
};

}  // namespace dejamip::generators
