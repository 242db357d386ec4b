#pragma once
#include "engines/native/cuts/point.hpp"

namespace dejamip::native::cuts {

/// Rewrites a valid cut over columns as a valid cut that an LP can hold: no fixed columns, coefficients
/// within a factor of a million, none larger than the bounds call for, and either small integers throughout
/// or a largest coefficient near one and a safety margin. Returns false if that cannot be done.
[[nodiscard]] bool condition(Cut& cut, const Point& point);

}  // namespace dejamip::native::cuts
