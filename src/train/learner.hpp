#pragma once
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "engines/engine.hpp"
#include "train/options.hpp"

namespace dejamip {

using Examples = std::span<const Instance* const>;

/// The costly half of a part, such as its network. The trainer fits it three times at most: on each half of
/// the examples for the races, and on all of them for the confirmation and the policy.
struct Study {
  std::string label;  ///< Candidates of one learner whose studies have the same label share its fits.
  double seconds;     ///< About how long a fit takes.
  /// Gives tensors that join the candidate's part. `earlier` is empty, or a fit on fewer of the examples.
  std::function<Part(Examples, const Part& earlier)> fit;
};

/// One form that a learner's part could take.
struct Candidate {
  std::string label;  ///< Shown to the user. Two candidates of one learner with the same label are the same.
  /// The trainer chooses the examples, so a part is never scored on an instance that it has learned from.
  std::function<Part(Examples)> fit;
  std::optional<Study> study;
};

/// The candidate that is `part`, whatever the examples.
[[nodiscard]] inline Candidate unchanged(const Part& part) {
  return {"as before", [part](Examples) { return part; }};
}

/// What a learner has found out about those of the examples that it has looked at.
template <class Finding>
[[nodiscard]] std::vector<const Finding*> known_of(const std::map<const Instance*, Finding>& findings,
                                                   Examples examples) {
  std::vector<const Finding*> known;
  for (const Instance* example : examples)
    if (const auto found = findings.find(example); found != findings.end()) known.push_back(&found->second);
  return known;
}

/// What the trainer knows so far.
struct Evidence {
  Examples examples;                ///< All that are not held back, oldest first.
  std::string held;                 ///< The label of this learner's part in the best policy, if it has one.
  std::string others;               ///< Changes whenever the other parts of the best policy do.
  std::string engine;               ///< Where the best policy's solves ran.
  std::map<Phase, double> seconds;  ///< How they spent their time.
  double typical_seconds = 0;       ///< Of one of them, up to its cap.
  bool finishes = false;            ///< True if most of them ended with a proof.
  TrainOptions options;             ///< Without `from`.
};

/// False for an engine that asks nobody which column to branch on, or which heuristic to run.
[[nodiscard]] inline bool takes_hooks(std::string_view engine) {
  return engine != highs_engine().name && engine != decomposition_engine().name;
}

/// Short, recording solves to run for the solutions, relaxations and notes that they leave in the examples.
struct Collection {
  std::vector<const Instance*> instances;  ///< Most wanted first.
  /// Joins the best policy for these solves. It is fitted anew for each, so it gains from the earlier ones.
  std::optional<Candidate> helper;
};

class Workbench;

/// The half of a learned part that training links. Given the same calls it must give the same answers, or
/// a stopped training cannot resume.
class Learner {
 public:
  virtual ~Learner() = default;

  /// That of its part.
  [[nodiscard]] virtual std::string_view name() const = 0;
  /// Its claim on the budget, against that of other learners.
  [[nodiscard]] virtual double weight(Goal) const { return 1; }
  /// True if it should sit out the first round of turns.
  [[nodiscard]] virtual bool waits(Goal) const { return false; }
  /// A candidate that knows what `earlier`, its part in an older policy, knows, and learns the examples too.
  /// Throws InputError for a part that it cannot read.
  virtual Candidate inherit(const Part& earlier, const Evidence&) { return unchanged(earlier); }
  /// Candidates that need no examples, for the probe that looks for a first quick solve.
  virtual std::vector<Candidate> openers(const Evidence&) { return {}; }
  /// Asked at the start of each of its turns.
  virtual std::optional<Collection> collect(const Evidence&) { return std::nullopt; }
  /// Asked next, for solves and fits that depend on each other's results. They should end by `until`.
  /// Returns false if it had nothing to do.
  virtual bool experiment(const Evidence&, Workbench&, double /*until*/) { return false; }
  /// The next candidate to race, or nothing if it has none for now.
  virtual std::optional<Candidate> propose(const Evidence& evidence) = 0;
  /// What a user may insist on, as PART.VARIANT.
  [[nodiscard]] virtual std::vector<std::string_view> variants() const { return {"network"}; }
  /// The nearest candidate to one of its own that is of such a variant.
  virtual Candidate as_variant(Candidate candidate, std::string_view /*variant*/, const Evidence&) {
    return candidate;
  }
  /// Tells how a candidate did against the best policy of its time, as the logarithm of its speed-up.
  virtual void observe(const std::string& /*label*/, double /*gain*/) {}
  /// Why it has nothing to offer this family, if it knows.
  [[nodiscard]] virtual std::string excuse() const { return {}; }
};

}  // namespace dejamip
