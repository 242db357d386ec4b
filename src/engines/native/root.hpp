#pragma once
#include <memory>

#include "engines/native/tree/worker.hpp"

namespace dejamip::native {

/// The root node: its LP, cuts, first heuristics and fixings.
class Root {
 public:
  enum class Verdict {
    branch,
    restart,  ///< So many columns were fixed that model() is worth presolving again.
    closed,
    stopped,  ///< The worker says why.
  };

  /// `bound` is known already, from before a restart.
  Root(Worker& worker, double bound);
  [[nodiscard]] Verdict solve(bool may_restart);

  /// The stage's model with the cuts and the tightened bounds.
  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const Simplex& lp() const { return lp_->simplex; }
  [[nodiscard]] double bound() const { return bound_; }
  [[nodiscard]] double cut_operations() const { return cut_operations_; }

 private:
  /// The LP of one round of cuts.
  struct Lp {
    Lp(const Model& model, int first_cut, Workspace space)
        : workspace(std::move(space)),
          problem(make_root(model, first_cut, workspace)),
          simplex(problem, workspace) {}
    Workspace workspace;
    Problem problem;
    Simplex simplex;
  };

  [[nodiscard]] std::unique_ptr<Lp> make_lp();
  [[nodiscard]] bool tighten_bounds();
  [[nodiscard]] bool optimise();
  [[nodiscard]] bool cut();
  [[nodiscard]] SparseMatrix tableau_multipliers() const;
  void replace_cuts(const std::vector<Cut>& fresh);
  void fix_columns();

  Worker& worker_;
  Model model_;
  const int first_cut_;
  std::unique_ptr<Lp> lp_;
  Arena spare_;  ///< The last LP's memory, which spares the next one its page faults.
  double bound_;
  double cut_operations_ = 0;
};

}  // namespace dejamip::native
