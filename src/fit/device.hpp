#pragma once
#include <cstdint>

namespace dejamip::nn {

enum class Device : std::uint8_t { cpu, cuda };

/// CUDA if libtorch has it and a GPU is present.
[[nodiscard]] Device best_device();

}  // namespace dejamip::nn
