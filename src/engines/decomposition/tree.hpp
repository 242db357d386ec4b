#pragma once
#include "engines/decomposition/context.hpp"
#include "hooks/blocks.hpp"

namespace dejamip::branch_price {

/// Branch-and-price. The outcome is a claim, for judge().
[[nodiscard]] Outcome search_tree(Context& context, const BlockAdvice& advice);

}  // namespace dejamip::branch_price
