#pragma once
#include "engines/engine.hpp"

namespace dejamip {

/// Runs the engine until its proof rests on a checked solution.
///
/// An integer that is nearly whole can let much through a big-M row. The engine then prunes with a value that
/// no solution has, so its bound holds but closes no gap. The search is repeated with tight tolerances, and
/// if that leaks too, the model is split on the leaking column: below, at and above its rounded value.
[[nodiscard]] Outcome run_guarded(const Engine& engine, const Task& task);

/// The outcome of two searches of the same task: the later one's stop, the better bound, and the effort of
/// both.
[[nodiscard]] Outcome combine(const Outcome& earlier, Outcome later);

}  // namespace dejamip
