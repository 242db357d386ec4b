#pragma once
#include "solve/technique.hpp"

namespace dejamip {

/// Adaptive large-neighbourhood search beside the proof. The part says how much time it gets and how its arms
/// have done in the family, and its network, if any, is one more arm. A recording solve notes how they did.
int apply_lns(const Part& part, const Model& model, Plan& plan);

inline constexpr Technique lns_technique{"lns", apply_lns};

namespace lns {

/// An Improvement's share, work, past and wish to demonstrate.
[[nodiscard]] Part to_part(const Improvement& improvement);
/// Throws InputError for a part that it cannot read.
[[nodiscard]] Improvement from_part(const Part& part);

/// Adds the records in those of `notes` that are this technique's.
void add_records(ArmRecords& records, std::span<const Part> notes);

}  // namespace lns
}  // namespace dejamip
