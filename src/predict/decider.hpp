#pragma once
#include <set>

#include "engines/warm_lp.hpp"
#include "predict/matrix.hpp"

namespace dejamip::predict {

/// Solves one model for many costs, side by side. Each solve starts from the last basis and from the best of
/// the decisions made so far.
class Decider {
 public:
  /// `columns` are those whose costs vary. The others keep the model's.
  Decider(const Model& model, std::vector<int> columns, int threads, Deadline interrupt);

  /// An optimal point for each column of `costs`, which are in the model's own sense. Throws InputError if
  /// there is none, and Stopped once interrupted.
  [[nodiscard]] Matrix decide(const Matrix& costs);
  /// The same for training, which can do with the best earlier decision. The more often that has proved
  /// optimal, the fewer are solved.
  [[nodiscard]] Matrix decide_roughly(const Matrix& costs);

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const std::vector<int>& columns() const { return columns_; }
  /// Of each point under its costs, in the model's own sense and with its constant.
  [[nodiscard]] Vector objectives(const Matrix& costs, const Matrix& points) const;
  [[nodiscard]] std::int64_t solves() const { return solves_; }

  struct Stopped {};

 private:
  struct Solver {
    Model minimisation;
    WarmLp lp;
    int fractional_in_a_row = 0;
  };

  Matrix decide_share(const Matrix& costs, double share);
  [[nodiscard]] std::vector<double> best_pooled(std::span<const double> cost) const;
  [[nodiscard]] std::vector<double> optimum(Solver& solver, const std::vector<double>& start) const;
  void remember(std::span<const double> x);

  Model model_;
  std::vector<int> columns_;
  Deadline interrupt_;
  std::vector<Solver> solvers_;
  SparseMatrix pool_;
  std::set<std::uint64_t> pooled_hashes_;
  double miss_rate_ = 1;  ///< The recent share of solves that beat the pool.
  double credit_ = 0;     ///< Of solves.
  std::int64_t solves_ = 0;
};

}  // namespace dejamip::predict
