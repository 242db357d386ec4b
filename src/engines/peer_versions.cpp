#include "engines/peer_versions.hpp"

#include <fmt/format.h>
#include <interfaces/highs_c_api.h>
#include <scip/scip_general.h>

namespace dejamip {

std::string peer_versions() {
  return fmt::format("SCIP {}.{}.{}, HiGHS {}", SCIPmajorVersion(), SCIPminorVersion(), SCIPtechVersion(),
                     Highs_version());
}

}  // namespace dejamip
