#pragma once
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "techniques/settings/settings.hpp"
#include "train/learner.hpp"

namespace dejamip {

/// Searches for an engine and its settings: the presets first, then changes of one knob at a time, starting
/// with the knobs of the phases that take the most time, and combinations of the changes that helped.
class SettingsLearner final : public Learner {
 public:
  /// It keeps to the knobs and presets that these engines list.
  explicit SettingsLearner(std::vector<Engine> engines) : engines_(std::move(engines)) {}

  [[nodiscard]] std::string_view name() const override { return settings_technique.name; }
  [[nodiscard]] double weight(Goal goal) const override { return goal == Goal::proof ? 4 : 0.5; }
  [[nodiscard]] bool waits(Goal goal) const override { return goal == Goal::primal; }
  Candidate inherit(const Part& earlier, const Evidence&) override;
  std::vector<Candidate> openers(const Evidence& evidence) override;
  std::optional<Candidate> propose(const Evidence& evidence) override;
  void observe(const std::string& label, double gain) override;

 private:
  /// An engine, one of its knobs and a value.
  using Move = std::tuple<std::string, std::string, std::string>;
  struct Idea {
    double priority;
    Configuration configuration;
    std::optional<Move> move;
  };
  struct Record {
    Configuration configuration;
    std::optional<Move> move;
    std::optional<double> gain;
    std::set<std::string> raced_with;  ///< The other parts of the policy, each time it was proposed.
  };

  void drop_unfit_engines(Examples examples);
  [[nodiscard]] Configuration incumbent(const Evidence& evidence) const;
  /// The engine's configuration that came closest to the best policy.
  [[nodiscard]] const Record* best_of(const Engine& engine) const;
  [[nodiscard]] std::optional<double> gain_of(const Configuration& configuration) const;
  [[nodiscard]] std::vector<Idea> ideas(const Evidence& evidence) const;
  void add_moves(const Engine& engine, const Configuration& base, const Evidence& evidence, double priority,
                 std::vector<Idea>& ideas) const;
  void add_combinations(const Engine& engine, const Configuration& base, std::vector<Idea>& ideas) const;
  Candidate record(const Configuration& configuration);

  std::vector<Engine> engines_;
  std::map<std::string, Record> records_;  ///< By label.
  std::map<Move, double> move_gains_;
};

}  // namespace dejamip
