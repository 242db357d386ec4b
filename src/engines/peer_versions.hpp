#pragma once
#include <string>

namespace dejamip {

/// Of the libraries that this process has loaded, as in "SCIP 10.1.0, HiGHS 1.15.0".
[[nodiscard]] std::string peer_versions();

}  // namespace dejamip
