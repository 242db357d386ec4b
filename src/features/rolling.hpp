#pragma once
#include <optional>

#include "features/layout.hpp"

namespace dejamip {

[[nodiscard]] Layout::Rolling rolling_columns(const Model& model);
[[nodiscard]] Layout::Rolling rolling_rows(const Model& model);

/// The best pairing of names whose dates or period numbers may have moved on, or nothing if none pairs half
/// of the columns. `exact` is the pairing of equal names. In order of preference:
///
/// 1. Equal names. A date that is new takes the place of the one that has dropped out, on the same weekday.
/// 2. Dates moved by whole weeks, by whole days, or to the same place in the horizon: whichever pairs most.
/// 3. The same with counters moved too, which may as well be identifiers and so come last.
///
/// A later one is taken if it adds more pairs than it changes, or if the costs, bounds and sides agree
/// clearly better under it. That tells periods from identifiers, and data that follow the calendar from data
/// that follow the horizon.
[[nodiscard]] std::optional<Match> match_rolling(const Layout& layout, const Model& model, Match exact);

/// The least share of the columns that a match by name must pair.
inline constexpr double least_matched_share = 0.5;

}  // namespace dejamip
