#pragma once
#include <span>
#include <string_view>
#include <vector>

namespace dejamip::io {

enum class MpsSection {
  none,
  name,
  sense,
  objective_name,
  rows,
  user_cuts,
  columns,
  rhs,
  ranges,
  bounds,
  sets,
  indicators,
  quadobj,
  qmatrix,
  qsection,
  qcmatrix,
  cone,
  end,
  unsupported,
};

struct MpsKeyword {
  std::string_view word;
  MpsSection section;
  std::string_view content = {};  ///< What an unsupported section holds.
};

[[nodiscard]] const MpsKeyword* find_mps_keyword(std::string_view word);

/// The fields of a data line that are not empty.
using Fields = std::span<const std::string_view>;

/// Splits a line at its blanks.
void split_free(std::string_view line, std::vector<std::string_view>& fields);

/// Splits a line at the columns of fixed MPS, where names may hold blanks. False if it is not laid out so.
[[nodiscard]] bool split_fixed(std::string_view line, std::vector<std::string_view>& fields);

}  // namespace dejamip::io
