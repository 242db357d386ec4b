#pragma once
#include <string>
#include <vector>

#include "dejamip/model.hpp"

namespace dejamip::blocks {

/// A model's rows, sorted into a few classes. Their names mean the same in every instance of a family.
struct RowClasses {
  static constexpr int most = 8;

  std::string by;                  ///< What tells them apart.
  std::vector<std::string> names;  ///< In order of name. The smallest classes are lumped as "other".
  std::vector<int> class_of_row;
};

/// By the kind of row, by its kind and length, and by its name without the indices.
[[nodiscard]] std::vector<RowClasses> classify_rows(const Model& model);

}  // namespace dejamip::blocks
