#pragma once
#include "hooks/primal.hpp"
#include "jobs/job.hpp"
#include "nn/lesson.hpp"
#include "policy/policy.hpp"

// Neural LNS (Sonnerat et al. 2021): a network learns which columns local branching would change.
namespace dejamip::lns {

/// A lesson with no examples, for models like this one.
[[nodiscard]] nn::Lesson lesson_for(const Model& model);

/// Adds a move of local branching, as from Improvement::on_demonstration, unless `note` has enough of them.
void note_demonstration(const Model& model, std::span<const std::vector<double>> solutions, Part& note);

/// Local branching over the pool alone, from `pool[from]`: the best solution within the radius,
/// or if that is `from` itself, the nearest better one. `pool` is best first; nothing if none is better.
[[nodiscard]] std::optional<std::size_t> expert_move(std::span<const Pooled> pool, std::size_t from);

/// Adds the moves of local branching in `notes`. Short solves see few, so moves within the pool make up the
/// number; there, the next worse solutions stand in for the earlier incumbents.
void teach(const Model& model, std::span<const Pooled> pool, std::span<const Part> notes,
           const Relaxation& relaxation, nn::Lesson& lesson);

/// For Improvement::predict. `model` must outlive it. Throws InputError for a network of another shape.
[[nodiscard]] decltype(Improvement::predict) predictor(const Model& model, nn::Network network);

}  // namespace dejamip::lns
