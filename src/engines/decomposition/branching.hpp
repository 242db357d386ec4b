#pragma once
#include <array>

#include "engines/decomposition/context.hpp"
#include "engines/native/tree/pseudocosts.hpp"

namespace dejamip::branch_price {

/// Two decisions that between them keep an optimal solution, and each cut the mixture off.
struct Split {
  std::array<Decision, 2> sides;  ///< Down and up; or apart and together.
  int variable;                   ///< Whose pseudocosts apply, or -1.
  double fraction;                ///< How far the mixture is from the first side.
};

/// Branches on an original variable or a total where one is fractional, else on a pair (Ryan and Foster
/// 1981), else on how many copies lie in a box (Vanderbeck 2000), which always serves. Nothing if the mixture
/// is whole. The master is at the mixture, and may be asked to try some splits.
[[nodiscard]] std::optional<Split> choose_split(Context& context, const Mixture& mixture,
                                                const native::Pseudocosts& pseudocosts, int depth);

}  // namespace dejamip::branch_price
