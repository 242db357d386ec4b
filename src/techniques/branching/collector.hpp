#pragma once
#include <map>

#include "techniques/branching/samples.hpp"
#include "train/workbench.hpp"

namespace dejamip::branching {

/// Runs recording solves, has the quicker expert label them, and keeps the samples of all its rounds.
class Collector {
 public:
  /// Samples the examples in turn until about `until`. `driver` is a part with a form, and perhaps a network.
  /// `engines` are tried in order, until one gives samples; an empty name leaves the choice to the policy.
  /// Returns how many nodes it has added that the expert has scored.
  int collect(const Part& driver, std::span<const std::string> engines, const Evidence& evidence,
              Workbench& workbench, double until);

  [[nodiscard]] std::vector<const Tree*> trees(Examples examples) const;
  [[nodiscard]] bool knows_ways_to_optima() const { return guided_ > 0; }

 private:
  [[nodiscard]] Experiment order(const Part& driver, const std::string& engine, const Evidence& evidence,
                                 double cap, double bulk);
  /// Returns how many samples have scores.
  int take(const std::string& engine, std::span<const Experiment> experiments, std::span<const Run> runs,
           const Evidence& evidence, Workbench& workbench);
  void choose_expert(const std::string& engine, std::vector<Sample*> samples, const Evidence& evidence,
                     Workbench& workbench);

  std::map<const Instance*, std::vector<Tree>> trees_;
  /// By engine, once the experts have been compared: ADMM's time for a node if it won, and else zero.
  std::map<std::string, double> admm_seconds_;
  std::map<const Instance*, std::array<int, 2>>
      visits_;  ///< Plain ones, and those that headed for a solution.
  unsigned solves_ = 0;
  double candidates_ = 0, bulk_ = 0;
  int guided_ = 0;
};

}  // namespace dejamip::branching
