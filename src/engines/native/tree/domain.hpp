#pragma once
#include "engines/native/lp/problem.hpp"

namespace dejamip::native {

/// Column bounds, and those that the rows imply from them. The least and greatest activity of each row are
/// kept up to date, and a row is scanned only when its slack is below the reach of its largest term.
class Domain {
 public:
  Domain(const Problem& problem, Workspace& workspace);

  /// Keeps whichever bounds are tighter.
  void tighten(int column, double lower, double upper);
  /// False if the bounds leave no feasible point. Otherwise changed() lists the columns that it tightened.
  [[nodiscard]] bool propagate();
  [[nodiscard]] std::span<const int> changed() const { return {changed_, changed_ + changed_count_}; }
  [[nodiscard]] double lower(int column) const { return bounds_[column].lower; }
  [[nodiscard]] double upper(int column) const { return bounds_[column].upper; }

  /// Copies the state into the arena. Call it after propagate().
  [[nodiscard]] const std::byte* save() const;
  void restore(const std::byte* state);

 private:
  struct Bounds {
    double lower, upper;
  };
  /// One side of a row, as `sum of terms <= side`.
  struct Side {
    double slack;   ///< The side minus the least value of the terms that have one.
    int unbounded;  ///< Terms that have none.
    float reach;    ///< The most that one term can vary.
  };

  void shift(int column, double before, double after, bool upper);
  void wake(int side);
  [[nodiscard]] bool scan(int side);
  void forget_queue();

  const Problem& problem_;
  Workspace& workspace_;
  Bounds* bounds_;
  Side* sides_;  ///< Row i's upper side is 2i, and its lower side, negated, 2i + 1. They follow bounds_ in
                 ///< memory.
  std::size_t state_bytes_;
  double* rounding_;  ///< How far each row's slacks may have drifted.
  int *queue_, *changed_;
  bool *queued_, *listed_;
  int queue_front_ = 0, queue_size_ = 0, changed_count_ = 0;
  bool empty_ = false;
};

}  // namespace dejamip::native
