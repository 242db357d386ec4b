#pragma once
#include "jobs/job.hpp"
#include "solve/decomposing/selector.hpp"

namespace dejamip::decomposing {

/// One instance, solved without decomposing and with each of some candidates.
struct Contest {
  struct Entry {
    std::vector<float> features;
    Run run;
  };
  std::vector<float> model_features;
  Run ordinary;
  std::vector<Entry> entries;

  /// The logarithm of how much better the best entry did, by the end of the ordinary run's cap.
  [[nodiscard]] double gain() const;
  [[nodiscard]] bool won() const;
};

/// A candidate's run is cut here, where it has plainly lost.
[[nodiscard]] double cap_against(const Run& ordinary);

/// Labels each entry at several times left: it wins if it finishes sooner, or else ends with the smaller gap.
/// Each label weighs as much as is at stake. The screen is fitted only `with_screen`.
[[nodiscard]] Selector fit_selector(std::span<const Contest* const> contests, bool with_screen,
                                    const Deadline& interrupt);

}  // namespace dejamip::decomposing
