#pragma once
#include <memory>
#include <span>
#include <vector>

#include "hooks/cut_selection.hpp"

namespace dejamip::native {

/// The inequality entries.x <= upper.
struct Cut {
  std::vector<Entry> entries;
  double upper;
};

/// A point to cut off.
struct Relaxation {
  /// The separator's model, followed by the cuts that are in the LP now as further rows. Bounds may be
  /// tighter, but never looser than in an earlier round.
  const Model& model;
  std::span<const double> x;
  /// For each of some fractional basic integer columns, the row multipliers u whose combination u'A is its
  /// tableau row. They are hints: any finite u gives a valid cut.
  const SparseMatrix& tableau_multipliers;
};

/// `clique` includes the implied-bound cuts, and `zero_half` the odd cycles.
struct CutOptions {
  bool gomory = true, mir = true, knapsack_cover = true, flow_cover = true, clique = true, zero_half = true;
  int per_round = 200;
};

/// Finds cuts that hold for every integer-feasible point of the relaxation's model, keeps them in a pool
/// where unused ones age out, and selects a few that are deep, sparse and far from parallel.
class Separator {
 public:
  /// `model` is a plain minimisation. Its rows and columns must come first in every later relaxation.
  Separator(const Model& model, const CutOptions& options, const CutSelection* selection = nullptr);
  ~Separator();

  /// One round, of bounded work. A cut may have a single entry, which tightens a bound.
  /// The same calls give the same cuts.
  [[nodiscard]] std::vector<Cut> separate(const Relaxation& relaxation);
  /// Tells the selection, if it asks, which of the cuts so far bind at `x`.
  void report_fates(std::span<const double> x) const;
  /// Entries touched so far.
  [[nodiscard]] double operations() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace dejamip::native
