#pragma once
#include "train/lab.hpp"

namespace dejamip {

/// Runs the solves and fits that one learner needs for itself, with the other parts of the best policy.
class Workbench {
 public:
  Workbench(Lab& lab, const Contender& best, std::string_view owner)
      : lab_(lab), others_(best.without(owner)), owner_(owner) {}

  [[nodiscard]] double now() const { return lab_.now(); }
  [[nodiscard]] int slots() const { return lab_.slots(); }
  /// No run should be longer.
  [[nodiscard]] double horizon() const { return lab_.horizon(); }
  void say(std::string_view line) { lab_.say(owner_ + ": " + std::string(line)); }

  /// Gives the runs in the same order, with their notes, once all have ended.
  std::vector<Run> run(std::span<const Experiment> experiments) { return lab_.run_all(others_, experiments); }
  /// The study's fit on all the examples. It is the one that the study's candidates end with.
  Part fit(const Study& study) { return lab_.fit_on_pool(owner_, study); }
  /// Does costly work that a resumed training need not repeat. If it fails, warns and gives an empty part.
  /// `what` is unique, and reads as in "could not WHAT".
  Part once(const std::string& what, const std::function<Part()>& work) {
    return lab_.once(owner_, what, {}, work).value_or(Part{});
  }

 private:
  Lab& lab_;
  Contender others_;
  std::string owner_;
};

}  // namespace dejamip
