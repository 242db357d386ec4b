#pragma once
#include "engines/decomposition/pricing/pricer.hpp"

namespace dejamip::branch_price {

/// What a counting row charges the points that lie in its box.
struct Charge {
  const Decision* row;
  double amount;
};

/// Prices with these charges on top of the linear cost, by a small branch-and-bound over the domain, so that
/// the pricer sees nothing but bounds. It is left confined to `domain`.
[[nodiscard]] Answer price_with_charges(Pricer& pricer, const Domain& domain, const Question& question,
                                        std::span<const Charge> charges, const Deadline& deadline);

}  // namespace dejamip::branch_price
