#include "policy/reading.hpp"

#include <algorithm>
#include <cmath>

#include "dejamip/model.hpp"

namespace dejamip {

void require_readable(bool holds) {
  if (!holds) throw InputError("this release cannot read its layout; upgrade dejamip or train again");
}

const std::vector<double>& finite_values(const Part& part, const std::string& name) {
  require_readable(part.tensors.contains(name));
  const std::vector<double>& values = part.tensors.at(name).values;
  require_readable(std::ranges::all_of(values, [](double value) { return std::isfinite(value); }));
  return values;
}

double number(const Part& part, const std::string& name, double least, double most) {
  const std::vector<double>& values = finite_values(part, name);
  require_readable(values.size() == 1 && values[0] >= least && values[0] <= most);
  return values[0];
}

}  // namespace dejamip
