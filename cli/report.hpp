#pragma once
#include <filesystem>
#include <optional>
#include <string>

namespace CLI {
class App;
}

namespace dejamip::cli {

void add_report(CLI::App& command, std::optional<std::string>& file);

/// An SVG of the model's blocks, if the default selector would decompose it and it can be read. Else empty.
[[nodiscard]] std::string picture_of_blocks(const std::filesystem::path& file);

}  // namespace dejamip::cli
