#pragma once
#include <memory>
#include <mutex>
#include <optional>

#include "engines/linear_program.hpp"
#include "hooks/primal.hpp"

namespace dejamip {

/// A minimisation without those of its lazy rows that no point has violated yet. It has the same columns, and
/// is a relaxation of the whole: its bounds hold, and its solutions must be checked. Thread-safe.
class WorkingModel {
 public:
  /// `whole` must outlive this. One that is not plain keeps all its rows.
  WorkingModel(const Model& whole, LazyRows lazy);

  [[nodiscard]] const Model& whole() const { return whole_; }
  /// The same object until a row is brought in; the whole itself if none is out.
  [[nodiscard]] std::shared_ptr<const Model> current();

  /// Brings in the rows that `x` violates most. False if it violates none that is out.
  bool admit_violated(std::span<const double> x);
  void admit_all();

  /// As `complete` on the whole, with no more rows than it takes.
  [[nodiscard]] std::optional<std::vector<double>> complete(std::span<const double> x,
                                                            const Deadline& deadline);
  /// Of the whole. It is solved once; a call that runs out of time leaves it unknown, and the next goes on.
  [[nodiscard]] Relaxation relaxation(const Deadline& deadline);

  /// The rows that had to be brought in, or are all but tight at `solution` or the relaxation; some twice.
  [[nodiscard]] std::vector<int> binding_rows(std::span<const double> solution);

 private:
  [[nodiscard]] std::vector<int> rows_in();

  const Model& whole_;
  LazyRows lazy_;  ///< Its rows are those still out, in order.
  std::vector<int> needed_;
  std::shared_ptr<const Model> current_;
  std::mutex mutex_;

  std::optional<LinearProgram> lp_;
  std::vector<int> lp_rows_;
  Relaxation relaxation_;
  std::mutex lp_mutex_;
};

}  // namespace dejamip
