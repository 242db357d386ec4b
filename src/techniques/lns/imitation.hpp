#pragma once
#include "hooks/primal.hpp"
#include "jobs/job.hpp"
#include "nn/lesson.hpp"

// Neural LNS (Sonnerat et al. 2021): a network learns which columns local branching would change.
namespace dejamip::lns {

/// A lesson with no examples, for models like this one.
[[nodiscard]] nn::Lesson lesson_for(const Model& model);

/// The expert's move from `pool[from]`: the best solution of the pool within the radius of local branching,
/// or if that is `from` itself, the nearest better one. `pool` is best first; nothing if none is better.
[[nodiscard]] std::optional<std::size_t> expert_move(std::span<const Pooled> pool, std::size_t from);

/// Adds a few of the expert's moves within the pool.
void teach(const Model& model, std::span<const Pooled> pool, const Relaxation& relaxation,
           nn::Lesson& lesson);

/// For Improvement::predict. `model` must outlive it. Throws InputError for a network of another shape.
[[nodiscard]] decltype(Improvement::predict) predictor(const Model& model, nn::Network network);

}  // namespace dejamip::lns
