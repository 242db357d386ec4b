#pragma once
#include <string>

#include "report/benchmark.hpp"
#include "train/train.hpp"

// Pages that need no other file and run no script. `picture` is an SVG of a model's blocks, or empty.
namespace dejamip {

[[nodiscard]] std::string to_html(const Benchmark& benchmark, std::string_view picture);
[[nodiscard]] std::string to_html(const Training& training, const TrainOptions& options,
                                  std::string_view picture);

}  // namespace dejamip
