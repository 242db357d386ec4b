#pragma once
#include <random>

#include "cutting/budget.hpp"
#include "cutting/rounds.hpp"

namespace dejamip::cuts {

/// Improves a layer of up to `count` cuts on the deriver's model, by swapping its weakest for new ones of the
/// same rank. Gradient steps cannot do that, since they stay near the cut that they start from.
///
/// The new cuts are Gomory cuts of other bases: those that are optimal once the layer's cuts are priced into
/// the objective, at about their duals (Fischetti and Salvagnin 2011).
[[nodiscard]] std::vector<Multipliers> exchange_cuts(const Deriver& deriver, std::vector<Multipliers> layer,
                                                     int count, double longest, const Budget& budget,
                                                     std::mt19937& random);

}  // namespace dejamip::cuts
