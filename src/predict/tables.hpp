#pragma once
#include <optional>

#include "io/table.hpp"
#include "predict/fit.hpp"

namespace dejamip::predict {

struct TableOptions {
  bool decisions = false;    ///< What the variables' columns hold, if not costs.
  std::optional<Loss> loss;  ///< With none, the one that suits the table, unless least squares beats it.
  std::vector<std::string> ignored;
  FitOptions fit;
  int threads = 1;
  Deadline interrupt;
};

struct Fitted {
  Predictor predictor;  ///< Fitted on every row.
  Loss kept;
  /// On the held-back rows, as from `error_of`: of least squares, and then of any other loss.
  std::vector<std::pair<Loss, double>> errors;
  int held_back;
  std::int64_t solves;
};

/// A column that has a variable's name holds what was seen of it, and every other named one is a feature. The
/// last fifth of the rows is held back. The model is plain. Throws InputError.
[[nodiscard]] Fitted fit_table(const Model& model, const Table& table, const TableOptions& options);

/// For each row: its cells that are neither features nor of a variable, and then an optimal decision.
[[nodiscard]] Table decide_table(const Model& model, const Table& table, const Predictor& predictor,
                                 int threads, const Deadline& interrupt);

}  // namespace dejamip::predict
