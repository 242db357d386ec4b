#pragma once
#include <filesystem>
#include <string>
#include <string_view>

namespace dejamip {

/// The bytes of a file. Throws InputError with its name and the system's reason.
[[nodiscard]] std::string read_file(const std::filesystem::path& file);

/// Replaces `file` whole or not at all: a kill or a full disk leaves the earlier file as it was.
/// A device or a pipe is written directly. Throws InputError with its name and the system's reason.
void write_file(const std::filesystem::path& file, std::string_view bytes);

}  // namespace dejamip
