#pragma once
#include <optional>
#include <vector>

#include "engines/native/cuts/point.hpp"
#include "engines/native/cuts/sparse_sum.hpp"

namespace dejamip::native::cuts {

/// Lifted flow covers of the single-node set: inflows - outflows <= demand, where each flow lies between zero
/// and its capacity times a binary switch (Gu, Nemhauser and Savelsbergh 1999).
///
/// With the arcs of the cover full and the others empty, the row is exceeded by some amount. Closing an arc
/// can then win back no more than that excess, which bounds the coefficient of its switch.
class FlowCover {
 public:
  /// Relaxes sign * equation.v <= error to such a set. Writes a violated cut to `left` and returns its right
  /// side.
  [[nodiscard]] std::optional<double> separate(const SparseSum& equation, double sign, double error,
                                               const Point& point, SparseSum& left);

 private:
  struct Arc {
    int variable, control;
    bool inflow;
    bool negated;          ///< The switch is 1 - x[control].
    double scale, origin;  ///< The flow is scale * (x[variable] - origin).
    double capacity, flow, open;
    bool full = false;  ///< In the cover.

    /// How near the point is to the state of this arc that adds most to the row.
    [[nodiscard]] double load() const { return inflow ? flow / capacity : 1 - flow / capacity; }
  };
  /// What an arc adds to the left side of the cut: multiples of its flow and its switch, and a constant.
  struct Share {
    double flow = 0, open = 0, constant = 0;
  };

  bool load(const SparseSum& equation, double sign, double error, const Point& point);
  /// Prepares the lifting function for the arcs marked full, and returns the violation of their cut.
  double evaluate(double excess);
  [[nodiscard]] double lifted(double capacity) const;
  [[nodiscard]] Share share(const Arc& arc) const;
  double write(SparseSum& left) const;

  std::vector<Arc> arcs_;
  std::vector<Arc> unswitched_;  ///< Outflows without a switch, which enter every cut as they are.
  std::vector<double> steps_;    ///< Running sums of the capacities above the excess, largest first.
  double demand_ = 0, excess_ = 0;
};

}  // namespace dejamip::native::cuts
