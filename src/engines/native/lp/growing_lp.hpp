#pragma once
#include <optional>

#include "engines/native/lp/simplex.hpp"

namespace dejamip::native {

/// An LP that gains columns between solves. It has room for a fixed number; the rest are empty and fixed at
/// zero.
class GrowingLp {
 public:
  /// Its tolerances suit costs like these.
  GrowingLp(std::span<const double> typical_costs, const Deadline& deadline);

  /// Begins anew with these rows, which the caller has scaled, and no column.
  void reset(std::span<const double> row_lower, std::span<const double> row_upper, int room);
  /// Returns its index. After start(), the bounds are 0 and infinity.
  int add_column(double cost, double lower, double upper, std::span<const Entry> entries);
  void start(const Basis& basis);

  [[nodiscard]] int columns() const { return count_; }
  [[nodiscard]] int room() const { return problem_.columns - count_; }
  [[nodiscard]] const Problem& problem() const { return problem_; }
  [[nodiscard]] Simplex& simplex() { return *simplex_; }
  [[nodiscard]] const Simplex& simplex() const { return *simplex_; }
  [[nodiscard]] double operations() const { return workspace_.operations; }

 private:
  Workspace workspace_;
  Arena storage_;  ///< Of the problem, since the simplex must stay at the top of its own.
  Problem problem_;
  int count_ = 0;
  double *cost_ = nullptr, *lower_ = nullptr, *upper_ = nullptr;
  Line *rows_ = nullptr, *columns_ = nullptr;
  std::vector<std::vector<Entry>> row_entries_;
  std::vector<double*> dense_rows_;
  std::optional<Simplex> simplex_;
};

}  // namespace dejamip::native
