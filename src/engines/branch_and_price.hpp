#pragma once

namespace dejamip {

/// The decomposition engine inverts its master densely, and gives up on one of more rows than this, counting
/// one for each distinct block.
inline constexpr int most_master_rows = 3'000;

}  // namespace dejamip
