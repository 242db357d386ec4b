#pragma once
#include "engines/warm_lp.hpp"
#include "reformulate/cuts/derivation.hpp"

namespace dejamip::cuts {

/// The relaxation of a plain minimisation, as layers of cuts are derived and added to it.
class Rounds {
 public:
  Rounds(const Model& model, const Deadline& deadline)
      : deriver_(model), rows_(model.row_count()), deadline_(deadline) {}

  /// Its model has the cuts so far.
  [[nodiscard]] const Deriver& deriver() const { return deriver_; }
  [[nodiscard]] const Model& model() const { return deriver_.model(); }
  [[nodiscard]] int own_rows() const { return rows_; }
  [[nodiscard]] const Layers& layers() const { return layers_; }
  [[nodiscard]] const Deadline& deadline() const { return deadline_; }

  void add(std::vector<Multipliers> layer);
  /// Solves the LP, unless that is done.
  WarmLp::End solve();
  [[nodiscard]] bool is_solved() { return solve() == WarmLp::End::optimal; }
  [[nodiscard]] const WarmLp& lp() const { return lp_; }

 private:
  Deriver deriver_;
  int rows_;
  Deadline deadline_;
  Layers layers_;
  WarmLp lp_;
  std::optional<WarmLp::End> end_;
};

/// The basic integer columns of an optimal LP that are far enough from whole to cut on.
[[nodiscard]] std::vector<int> fractional_columns(const Model& model, const WarmLp& lp);

[[nodiscard]] std::vector<int> nearer_to_upper(const Model& model, std::span<const double> x);

/// The multipliers of the classical Gomory mixed-integer cut of such a column.
[[nodiscard]] Multipliers gomory_multipliers(const Model& model, const WarmLp& lp, int column);

/// Those of up to `count` columns whose cuts are the most efficacious, and have at most `longest` entries.
/// The LP is optimal on the deriver's model.
[[nodiscard]] std::vector<Multipliers> gomory_layer(const Deriver& deriver, const WarmLp& lp, int count,
                                                    const Deadline& deadline = {}, double longest = infinity);

}  // namespace dejamip::cuts
