#pragma once
#include <string>

#include "dejamip/model.hpp"
#include "io/text_file.hpp"

namespace dejamip::io {

[[nodiscard]] Model read_mps(TextFile& text);
[[nodiscard]] Model read_lp(TextFile& text);

/// Free MPS and CPLEX-LP text that other solvers read too.
[[nodiscard]] std::string format_mps(const Model& model);
[[nodiscard]] std::string format_lp(const Model& model);

}  // namespace dejamip::io
