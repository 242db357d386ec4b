#pragma once
#include <filesystem>

#include "model/deadline.hpp"
#include "nn/forest.hpp"
#include "nn/lesson.hpp"
#include "nn/parent_lp.hpp"

namespace dejamip::nn {

/// dejamip-fit beside the running program, or in ../bin for a program in the build's tests folder.
[[nodiscard]] std::filesystem::path fit_program();

/// Trains a network in a child process, on one thread or a GPU. On a CPU, equal lessons give equal networks.
/// The child dies with its parent. Throws as `check` does for a faulty lesson, and std::runtime_error, naming
/// the cause, if `interrupt` expires or `program` is missing or crashes.
[[nodiscard]] Network fit(const Lesson& lesson, const Deadline& interrupt,
                          const std::filesystem::path& program = fit_program());

/// Grows a forest in the same way.
[[nodiscard]] Forest fit(const ForestLesson& lesson, const Deadline& interrupt,
                         const std::filesystem::path& program = fit_program());

/// Runs the ADMM expert in the same way.
[[nodiscard]] AdmmReply ask_admm(const AdmmRequest& request, const Deadline& interrupt,
                                 const std::filesystem::path& program = fit_program());

}  // namespace dejamip::nn
