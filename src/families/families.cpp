#include "families/families.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <ranges>

#include "families/generators.hpp"

namespace dejamip {
namespace {

using namespace generators;

struct Recipe {
  Family family;
  Model (*make)(Size, unsigned seed, unsigned number);
};

/// For a family whose instances owe nothing to one another.
template <Model (*Draw)(Size, Random&)>
Model independent(Size size, unsigned seed, unsigned number) {
  Random random(std::uint64_t{number} << 32 | seed);
  return Draw(size, random);
}

const std::vector<Recipe>& recipes() {
  static const std::vector<Recipe> list{
      {{"setcover", "weighted set cover", "ROWSxCOLUMNS", {500, 1000}, {50, 100}}, independent<set_cover>},
      {{"auctions", "combinatorial auctions", "ITEMSxBIDS", {100, 500}, {20, 60}}, independent<auctions>},
      {{"facility", "capacitated facility location", "CUSTOMERSxFACILITIES", {100, 100}, {12, 8}},
       independent<facility_location>},
      {{"indset", "maximum independent set", "NODES", {500}, {60}}, independent<independent_set>},
      {{"knapsack", "multi-dimensional knapsack", "ROWSxITEMS", {5, 60}, {3, 15}}, independent<knapsack>},
      {{"netdesign",
        "fixed-charge multicommodity network design",
        "NODESxARCSxCOMMODITIES",
        {20, 80, 12},
        {8, 24, 4}},
       independent<network_design>},
      {{"lotsizing", "capacitated lot sizing with setups", "ITEMSxPERIODS", {10, 20}, {3, 8}},
       independent<lot_sizing>},
      {{"vehicle", "hybrid vehicle control", "HORIZON", {40}, {12}}, independent<hybrid_vehicle>},
      {{"commitment", "security-constrained unit commitment", "BUSESxUNITSxHOURS", {118, 54, 24}, {14, 6, 6}},
       independent<unit_commitment>},
      {{"rostering", "staff rostering on a rolling horizon", "STAFFxDAYSxSTEP", {24, 14, 7}, {6, 7, 7}},
       rostering},
      {{"placement", "balanced item placement", "ITEMSxBINSxRESOURCES", {105, 10, 3}, {9, 3, 2}},
       independent<item_placement>},
      {{"verification", "robustness of a ReLU network", "INPUTSxWIDTHxLAYERS", {64, 44, 3}, {8, 6, 2}},
       independent<verification>},
      {{"binpacking", "bin packing", "ITEMS", {120}, {8}}, independent<bin_packing>},
      {{"cutting", "cutting stock", "ORDERS", {20}, {3}}, independent<cutting_stock>},
      {{"assignment", "generalized assignment of type D", "AGENTSxJOBS", {10, 40}, {3, 9}},
       independent<assignment>},
      {{"pmedian", "capacitated p-median", "POINTSxMEDIANS", {50, 12}, {9, 3}}, independent<p_median>},
      {{"colouring", "graph colouring", "VERTICESxDENSITY", {40, 50}, {8, 50}}, independent<colouring>},
      {{"routing", "capacitated vehicle routing", "CUSTOMERSxVEHICLES", {12, 4}, {4, 2}},
       independent<routing>},
      {{"matching", "maximum-weight matching on one graph", "NODESxEDGES", {16, 35}, {8, 12}},
       independent<matching>},
      {{"qknapsack", "quadratic knapsack", "ITEMSxDENSITY", {50, 50}, {10, 50}},
       independent<quadratic_knapsack>},
      {{"maxcut", "maximum cut", "NODESxDENSITY", {40, 30}, {10, 50}}, independent<max_cut>},
      {{"portfolio", "cardinality-constrained portfolio", "ASSETSxHELDxPERCENT", {30, 8, 50}, {6, 2, 50}},
       independent<portfolio>},
      {{"qap", "quadratic assignment", "FACILITIESxDENSITY", {8, 50}, {3, 50}},
       independent<quadratic_assignment>},
  };
  return list;
}

}  // namespace

std::span<const Family> families() {
  static const auto view = recipes() | std::views::transform(&Recipe::family);
  static const std::vector<Family> list(view.begin(), view.end());
  return list;
}

Model generate(std::string_view family, std::span<const int> size, unsigned seed, unsigned number) {
  const auto recipe = std::ranges::find(recipes(), family, [](const Recipe& r) { return r.family.name; });
  if (recipe == recipes().end())
    throw InputError(fmt::format("unknown family '{}'; choose from {}", family,
                                 fmt::join(families() | std::views::transform(&Family::name), ", ")));
  const std::vector<int>& default_size = recipe->family.default_size;
  if (size.empty()) size = default_size;
  try {
    require(size.size() == default_size.size() && std::ranges::min(size) > 0,
            fmt::format("give {} as positive numbers, such as {}", recipe->family.size_syntax,
                        fmt::join(default_size, "x")));
    Model model = recipe->make(size, seed, number);
    std::ranges::sort(model.quadratic_cost, {},
                      [](const QuadraticTerm& term) { return std::pair(term.first, term.second); });
    model.name = fmt::format("{}_{}_{}_{}", family, fmt::join(size, "x"), seed, number);
    return model;
  } catch (const InputError& error) {
    throw InputError(
        fmt::format("{} cannot have the size {}: {}", family, fmt::join(size, "x"), error.what()));
  }
}

}  // namespace dejamip
