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
  /// `selection` may be null.
  Pool(Point& point, const CutSelection* selection) : point_(point), selection_(selection) {}

  /// Takes a valid inequality left.v <= upper over the point's variables. It is rewritten in columns, its
  /// tiny coefficients are relaxed away and its large ones tightened. Returns whether it was kept, which it
  /// is if it is new, sparse enough and cuts the point off.
  bool offer(const SparseSum& left, double upper);
  /// Picks up to `limit` violated cuts, and ages the pool.
  [[nodiscard]] std::vector<Cut> select(int limit);
  void report_fates(std::span<const double> x) const;
  /// How many offers were kept, in all rounds.
  [[nodiscard]] int accepted() const { return accepted_; }
  /// Cuts with more entries are refused.
  [[nodiscard]] int longest_cut() const {
    return static_cast<int>(
        std::min<double>(250 + 0.2 * point_.columns, selection_ != nullptr ? selection_->longest : infinity));
  }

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
  [[nodiscard]] CutTraits traits(const Cut& cut) const;
  bool store(const Cut& cut);
  void forget_old_cuts();

  Point& point_;
  const CutSelection* selection_;
  double cost_norm_ = 0;
  std::vector<std::pair<Cut, CutTraits>> selected_;  ///< If the selection asks for their fates.
  std::vector<Stored> cuts_;
  std::unordered_map<std::uint64_t, double>
      tightest_;  ///< The least normalised right side of each direction.
  SparseSum in_columns_;
  Cut draft_;
  int accepted_ = 0;
};

}  // namespace dejamip::native::cuts
