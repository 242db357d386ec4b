#pragma once
#include <filesystem>
#include <string>
#include <string_view>

namespace dejamip {

/// The bytes of a file. Throws InputError with its name and the system's reason.
[[nodiscard]] std::string read_file(const std::filesystem::path& file);

/// True for what is written in place: a device, a pipe, or the file that standard output or error goes to.
[[nodiscard]] bool is_stream(const std::filesystem::path& file);

/// Replaces `file` whole or not at all: a kill or a full disk leaves the earlier file as it was.
/// It keeps its permissions. A stream is added to instead. Throws InputError with its name and the system's
/// reason.
void write_file(const std::filesystem::path& file, std::string_view bytes);

/// Makes a folder and its parents, unless it is there. Throws InputError with its name and the system's
/// reason.
void make_folder(const std::filesystem::path& folder);

}  // namespace dejamip
