#include "engines/scip/statistics.hpp"

#include <algorithm>
#include <cmath>

namespace dejamip::scip {
namespace {

/// What presolving has made of a column: it changes by `scale` for each unit of `variable`.
struct Image {
  SCIP_VAR* variable = nullptr;  ///< Null unless it is one integer variable that SCIP can branch on.
  double scale = 1;
};

Image image_of(SCIP* scip, SCIP_VAR* column) {
  Image image{SCIPvarGetTransVar(column)};
  double constant = 0;
  if (image.variable) check(SCIPgetProbvarSum(scip, &image.variable, &image.scale, &constant));
  const bool usable = image.variable && image.scale != 0 && SCIPvarIsActive(image.variable) &&
                      SCIPvarIsIntegral(image.variable);
  return usable ? image : Image{};
}

template <class Plugin>
double total_time(Plugin** plugins, int count, double (*time)(Plugin*)) {
  double total = 0;
  for (Plugin* plugin : std::span(plugins, count)) total += time(plugin);
  return total;
}

}  // namespace

std::vector<Pseudocost> read_pseudocosts(SCIP* scip, const Problem& problem) {
  if (SCIPgetStage(scip) < SCIP_STAGE_SOLVING || SCIPgetNTotalNodes(scip) == 0) return {};
  std::vector<Pseudocost> pseudocosts;
  for (SCIP_VAR* column : problem.columns()) {
    Pseudocost& cost = pseudocosts.emplace_back();
    const Image image = image_of(scip, column);
    if (!image.variable) continue;
    const auto read = [&](double step, double& gain, double& count) {
      count = SCIPgetVarPseudocostCount(scip, image.variable,
                                        step > 0 ? SCIP_BRANCHDIR_UPWARDS : SCIP_BRANCHDIR_DOWNWARDS);
      if (count > 0) gain = SCIPgetTransObjscale(scip) * SCIPgetVarPseudocostVal(scip, image.variable, step);
    };
    read(-1 / image.scale, cost.down, cost.down_count);
    read(1 / image.scale, cost.up, cost.up_count);
  }
  return pseudocosts;
}

std::int64_t write_pseudocosts(SCIP* scip, const Problem& problem, std::span<const Pseudocost> pseudocosts) {
  constexpr double most_observations = 8;  // Beyond what reliability branching asks for.
  if (pseudocosts.size() != problem.columns().size()) return 0;
  std::int64_t observations = 0;
  for (int j = 0; j < pseudocosts.size(); ++j) {
    const Image image = image_of(scip, problem.columns()[j]);
    if (!image.variable) continue;
    const auto write = [&](double step, double gain, double count) {
      const double scaled = gain / SCIPgetTransObjscale(scip);
      if (!(scaled >= 0 && count > 0) || SCIPisHugeValue(scip, scaled)) return;
      for (int made = 0; made < std::min(count, most_observations); ++made, ++observations)
        check(SCIPupdateVarPseudocost(scip, image.variable, step, scaled, std::min(1.0, count - made)));
    };
    write(-1 / image.scale, pseudocosts[j].down, pseudocosts[j].down_count);
    write(1 / image.scale, pseudocosts[j].up, pseudocosts[j].up_count);
  }
  return observations;
}

double explored_share(SCIP* scip) {
  if (SCIPgetStage(scip) != SCIP_STAGE_SOLVING || SCIPgetNNodes(scip) <= 1) return 0;
  double open = 0;
  for (const auto get : {SCIPgetLeaves, SCIPgetChildren, SCIPgetSiblings}) {
    SCIP_NODE** nodes = nullptr;
    int count = 0;
    check(get(scip, &nodes, &count));
    for (SCIP_NODE* node : std::span(nodes, count)) open += std::ldexp(1.0, -SCIPnodeGetDepth(node));
  }
  return std::clamp(1 - open, 0.0, 1.0);
}

std::map<Phase, double> seconds_by_phase(SCIP* scip) {
  SCIP_Bool timed = FALSE;
  check(SCIPgetBoolParam(scip, "timing/statistictiming", &timed));
  if (!timed || SCIPgetStage(scip) < SCIP_STAGE_PRESOLVING) return {};
  std::map<Phase, double> seconds{
      {Phase::presolve, SCIPgetPresolvingTime(scip)},
      {Phase::cuts, total_time(SCIPgetSepas(scip), SCIPgetNSepas(scip), SCIPsepaGetTime) +
                        total_time(SCIPgetConshdlrs(scip), SCIPgetNConshdlrs(scip), SCIPconshdlrGetSepaTime)},
      {Phase::heuristics, total_time(SCIPgetHeurs(scip), SCIPgetNHeurs(scip), SCIPheurGetTime)},
      {Phase::branching,
       total_time(SCIPgetBranchrules(scip), SCIPgetNBranchrules(scip), SCIPbranchruleGetTime)}};
  double rest = SCIPgetSolvingTime(scip);
  for (const auto& [phase, spent] : seconds) rest -= spent;
  seconds[Phase::tree] = std::max(0.0, rest);
  return seconds;
}

}  // namespace dejamip::scip
