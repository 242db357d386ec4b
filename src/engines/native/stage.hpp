#pragma once
#include <functional>

#include "engines/native/options.hpp"

namespace dejamip::native {

/// A model that stands in for the task's: it has the same optimum and the same objective values.
struct Stage {
  Model model;
  /// Turns a point of this model into one of the task's. Thread-safe.
  std::function<std::vector<double>(std::vector<double>)> expand;
  /// The task's column that each column came from. Values may differ, so this serves advice only.
  std::vector<int> origin;
};

[[nodiscard]] Stage first_stage(const Model& model);

/// The level that `automatic` stands for on this model; any other stands for itself.
[[nodiscard]] Presolve presolve_level(Presolve asked, const Model& model);

/// Presolve and probing by HiGHS. Nothing if they prove the model infeasible.
[[nodiscard]] std::optional<Stage> presolved(Stage stage, Presolve level, const Deadline& deadline);

/// Puts the integer columns first with whole bounds, and scales the others by powers of two.
[[nodiscard]] Stage arranged(Stage stage);

}  // namespace dejamip::native
