#pragma once
#include <optional>
#include <vector>

#include "train/duel.hpp"

namespace dejamip {

/// One learner's attempts on the best policy, over all its turns.
class Race {
 public:
  Race(Lab& lab, Learner& learner) : lab_(lab), learner_(learner) {}

  /// Collects what the learner asks for, then races its candidates against `best`, which each winner joins.
  /// After `turn_end`, only a first run or a clear lead is followed up, and nothing after `until`; open duels
  /// wait for the next turn. Returns false if there was nothing to do.
  bool take_turn(Contender& best, double turn_end, double until);

  [[nodiscard]] Learner& learner() const { return learner_; }
  /// How many candidates have been compared.
  [[nodiscard]] int tried() const { return tried_; }
  /// The candidate that did best, or else the learner's next.
  [[nodiscard]] std::optional<Candidate> favourite(const Contender& best);

 private:
  struct Duel {
    Candidate candidate;
    std::string holder;  ///< For whom the order was chosen.
    std::vector<int> order;
    Standing standing;
    bool counted = false;
  };

  bool collect(const Contender& best, double turn_end);
  void update(Duel& duel, const Contender& best);
  /// Ends the first duel that has a verdict, if any has.
  bool settle_one(Contender& best);
  bool start_runs(bool overtime);

  Lab& lab_;
  Learner& learner_;
  std::vector<Duel> duels_;
  int tried_ = 0, orders_ = 0;
  std::optional<Candidate> favourite_;
  double favourite_gain_ = -infinity;
};

/// Runs the collection's solves with `best`, in about the time up to `end`. `who` begins the log's line.
void run_collection(Lab& lab, std::string_view who, const Collection& collection, const Contender& best,
                    double end);

/// True if `rival`, a simpler policy, turns out to be no worse than `holder` before `until`.
[[nodiscard]] bool does_as_well(Lab& lab, const Contender& holder, const Contender& rival,
                                std::size_t most_instances, double until);

/// Races `best` without each of its parts in turn, and drops those that it does not need.
void drop_needless_parts(Lab& lab, Contender& best, double until);

}  // namespace dejamip
