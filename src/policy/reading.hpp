#pragma once
#include <string>
#include <vector>

#include "policy/policy.hpp"

// A part comes from a file, so nothing in it is trusted. Each of these throws InputError.
namespace dejamip {

/// Declares the part unreadable unless `holds`.
void require_readable(bool holds);

/// The values of the tensor `name`, which must be there and hold no infinity or NaN.
[[nodiscard]] const std::vector<double>& finite_values(const Part& part, const std::string& name);

/// The one value of the tensor `name`, which must lie between `least` and `most`.
[[nodiscard]] double number(const Part& part, const std::string& name, double least, double most);

}  // namespace dejamip
