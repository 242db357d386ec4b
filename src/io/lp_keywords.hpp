#pragma once
#include <optional>
#include <string_view>

namespace dejamip::io {

/// The sections from `generals` to `semiintegers` are lists of columns.
enum class LpSection {
  none,
  minimize,
  maximize,
  constraints,
  lazy_constraints,
  user_cuts,
  general_constraints,
  bounds,
  generals,
  binaries,
  semicontinuous,
  semiintegers,
  sets,
  end,
  unsupported,
};

struct LpKeyword {
  std::string_view text;
  LpSection section;
  std::string_view content = {};  ///< What an unsupported section holds.
};

/// The keyword that `line` begins with, in any case and spacing. Its text is a part of `line`.
[[nodiscard]] std::optional<LpKeyword> find_lp_keyword(std::string_view line);

}  // namespace dejamip::io
