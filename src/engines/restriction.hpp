#pragma once
#include <functional>
#include <span>
#include <vector>

#include "engines/engine.hpp"
#include "model/range.hpp"

namespace dejamip {

/// A minimisation with some of its columns confined. A plain model also loses the columns that this fixes and
/// the rows that can no longer bind. One fixed column carries their cost, so objectives stay comparable.
class Restriction {
 public:
  Restriction(const Model& whole, std::span<const Range> ranges);

  /// Adds a row, given by the whole model's columns.
  void add_row(std::span<const Entry> entries, double upper);

  [[nodiscard]] const Model& model() const { return model_; }
  /// The point of the whole model that `x` stands for.
  [[nodiscard]] std::vector<double> expand(std::span<const double> x) const;

  /// The values that a point of the whole model gives to this one's columns.
  [[nodiscard]] std::vector<double> project(std::span<const double> x) const;

  /// Searches for solutions that beat those of `parent`, a task on the whole model, and offers them to it.
  /// `run` gets the parent's limits and seed, but neither its settings nor its hooks.
  Outcome search(const Task& parent, const std::function<Outcome(Task&)>& run,
                 Incumbents::Repair repair = {}) const;

 private:
  void keep_free_columns(const Model& whole, const Model& confined);

  Model model_;
  std::vector<int> kept_;      ///< The whole model's index of each column.
  std::vector<double> fixed_;  ///< By the whole model's columns; zero where the column is kept.
};

}  // namespace dejamip
