#pragma once
#include <string_view>
#include <vector>

#include "io/draft.hpp"
#include "io/mps_line.hpp"

namespace dejamip::io {

/// A line of the BOUNDS section.
struct MpsBound {
  enum class Type { up, lo, fx, li, ui, sc, si, fr, mi, pl, bv };
  Type type;
  std::string_view set, column;
  double value = infinity;
};

/// The bounds of an MPS file, and what they mean for the columns between integer markers.
class MpsBounds {
 public:
  MpsBounds(TextFile& text, Draft& draft) : text_(text), draft_(draft) {}

  /// Reads "type [set] column [value]", and changes nothing.
  [[nodiscard]] MpsBound parse(Fields fields) const;
  void apply(const MpsBound& bound);
  /// Makes the marked columns that got no bound binary.
  void finish();

 private:
  void set_lower(int column, double value);

  TextFile& text_;
  Draft& draft_;
  std::vector<bool> bounded_, integer_by_marker_with_sc_;
};

}  // namespace dejamip::io
