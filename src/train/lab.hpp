#pragma once
#include <map>
#include <set>
#include <string>
#include <vector>

#include "jobs/executor.hpp"
#include "train/learner.hpp"
#include "train/options.hpp"
#include "train/split.hpp"

namespace dejamip {

/// A policy in the making: a candidate for each of some learners, by name. With none, it is untrained.
struct Contender {
  std::map<std::string, Candidate, std::less<>> parts;

  [[nodiscard]] Contender with(std::string_view name, Candidate candidate) const;
  [[nodiscard]] Contender without(std::string_view name) const;
  /// The time that one fit of all its studies takes.
  [[nodiscard]] double study_seconds() const;
  /// Equal only for equal contenders.
  [[nodiscard]] std::string describe() const;
};

/// A solve that a learner runs for itself.
struct Experiment {
  const Instance* instance;
  Part part;  ///< The learner's own.
  double cap;
  double cutoff = infinity;  ///< As in SolveOptions.
  unsigned seed = 0;         ///< Added to the training's.
  std::string engine;        ///< If set, it runs in place of the policy's and the user's choice.
};

/// Runs contenders on instances, and keeps what the runs have shown. Each run is checked against the others
/// on its instance, and its solution goes into the instance if it is the best so far.
class Lab {
 public:
  Lab(std::vector<Instance>& instances, Executor& executor, const TrainOptions& options);

  [[nodiscard]] const TrainOptions& options() const { return options_; }
  [[nodiscard]] const Split& split() const { return split_; }
  [[nodiscard]] int slots() const { return executor_.slots(); }
  /// The cap of a full run: the user's time limit, or less where the budget would buy too few such runs.
  [[nodiscard]] double horizon() const { return horizon_; }
  [[nodiscard]] double now() const { return executor_.now(); }
  [[nodiscard]] int solves() const { return solves_; }
  /// Logs a line, with the time that is left.
  void say(std::string_view line);

  /// False once the instance has proved infeasible or unbounded.
  [[nodiscard]] bool usable(int instance) const { return !unusable_.contains(instance); }
  [[nodiscard]] bool has_room() const { return running_.size() < slots(); }
  [[nodiscard]] bool idle() const { return running_.empty(); }

  /// Returns false, and does nothing, if that run is under way already.
  bool start(const Contender& contender, int instance, double cap);
  /// A run whose score is of no interest. `helper` is fitted on the whole pool as it is now.
  void start_collecting(const Contender& contender, const std::optional<Candidate>& helper,
                        const Instance& instance, double cap);
  /// Runs each experiment's part with `others`, and waits for them all.
  std::vector<Run> run_all(const Contender& others, std::span<const Experiment> experiments);
  /// Takes in the next run to end. Returns false if none is under way, or if `until` comes first.
  /// Throws std::runtime_error if the run contradicts an earlier one.
  bool wait(double until);
  void cancel(const Contender& contender);
  void cancel_all();
  /// Frees the parts that were fitted for a candidate.
  void forget(std::string_view name, const Candidate& candidate);

  /// Remembers the result of `work` for a training that resumes, by all three names. If it fails, warns that
  /// `owner` could not do `what`, and gives nothing.
  std::optional<Part> once(const std::string& owner, const std::string& what, const std::string& inputs,
                           const std::function<Part()>& work);
  /// The fit that the confirmation and the policy get.
  Part fit_on_pool(const std::string& owner, const Study& study);
  /// True if a fit of the candidate's study has given nothing.
  [[nodiscard]] bool has_failed(std::string_view name, const Candidate& candidate) const;
  /// The latest run, if it finished or had at least this cap.
  [[nodiscard]] const Run* find(const Contender& contender, int instance, double cap = 0) const;
  /// By the goal; lower is better.
  [[nodiscard]] double score(const Run& run, int instance) const;
  /// Of the second run over the first.
  [[nodiscard]] double gain(const Run& before, const Run& after, int instance) const;
  /// The mean time of a full run, or the horizon if there has been none.
  [[nodiscard]] double typical_seconds(const Contender& contender) const;
  [[nodiscard]] Evidence evidence(const Contender& best, std::string_view learner) const;
  /// Fitted on every instance, those held back too; its studies on the pool.
  [[nodiscard]] Policy final_policy(const Contender& contender);

 private:
  struct Trial {
    std::string contender;
    int instance;
    int experiment = -1;  ///< Its place in `run_all`.
    auto operator<=>(const Trial&) const = default;
  };
  /// What is known of an instance's optimum, and who said so.
  struct Claims {
    double bound = -infinity;
    std::string bound_by, objective_by = "the solution beside it";
    std::int64_t pseudocost_nodes = 0;
  };

  [[nodiscard]] std::vector<const Instance*> examples(std::span<const int> indices) const;
  Policy fitted(const Contender& contender, int instance);
  const Part& studied(const std::string& owner, const Study& study, int fold, std::span<const int> sources);
  Part with_study(Part part, const Candidate& candidate, int fold, std::span<const int> sources);
  void launch(Trial trial, Job job);
  void absorb(const Trial& trial, Run run);
  void cross_check(const Trial& trial, const Run& run);

  std::vector<Instance>& instances_;
  Executor& executor_;
  const TrainOptions& options_;
  Split split_, halves_;
  std::vector<const Instance*> pool_;
  double horizon_;

  std::map<std::tuple<std::string, std::string, int>, Part> fitted_;            ///< By name, label and fold.
  std::map<std::pair<std::string, std::string>, std::map<int, Part>> studied_;  ///< In the same way.
  std::map<Executor::Ticket, Trial> running_;
  std::map<Trial, Run> runs_;
  std::vector<Claims> claims_;
  std::set<int> unusable_;
  std::set<std::string> failed_;
  Executor::Ticket next_ticket_ = 0;
  int solves_ = 0;
  double last_said_ = 0;
};

}  // namespace dejamip
