#pragma once
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "engines/native/cuts/point.hpp"
#include "engines/native/cuts/sparse_sum.hpp"

namespace dejamip::native::cuts {

/// The cuts found so far. Every cut enters through `offer`, which makes it safe to use in floating point.
class Pool {
 public:
  explicit Pool(Point& point) : point_(point) {}

  /// Takes a valid inequality left.v <= upper over the point's variables. It is rewritten in columns, its
  /// tiny coefficients are relaxed away and its large ones tightened. Returns whether it was kept, which it
  /// is if it is new, sparse enough and cuts the point off.
  bool offer(const SparseSum& left, double upper);
  /// Picks up to `limit` violated cuts, and ages the pool.
  [[nodiscard]] std::vector<Cut> select(int limit);
  /// How many offers were kept, in all rounds.
  [[nodiscard]] int accepted() const { return accepted_; }
  /// Cuts with more entries are refused.
  [[nodiscard]] int longest_cut() const { return 250 + point_.columns / 5; }

 private:
  struct Stored {
    Cut cut;
    double norm;
    std::uint64_t hash;
    int age = 0;
  };

  [[nodiscard]] double violation(const Cut& cut) const;
  /// Higher is better; zero if the cut is not worth adding.
  [[nodiscard]] double score(const Stored& stored) const;
  bool store(const Cut& cut);
  void forget_old_cuts();

  Point& point_;
  std::vector<Stored> cuts_;
  std::unordered_map<std::uint64_t, double>
      tightest_;  ///< The least normalised right side of each direction.
  SparseSum in_columns_;
  Cut draft_;
  int accepted_ = 0;
};

}  // namespace dejamip::native::cuts
