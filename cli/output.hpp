#pragma once
#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <span>
#include <string>

namespace dejamip::cli {

using Json = nlohmann::ordered_json;

/// One line on standard output. Bytes that are not UTF-8 become U+FFFD.
void print_json(const Json& value);

/// On standard error.
void print_warnings(std::span<const std::string> warnings);

/// By its name or its first bytes; it may still be damaged.
[[nodiscard]] bool is_policy_file(const std::filesystem::path& file);

/// Throws InputError unless `file` can be written, is not named like a model, and is none of `inputs`.
/// For use before long work, so that its result is not lost. Changes nothing.
void require_writable(const std::filesystem::path& file, std::span<const std::filesystem::path> inputs = {});

}  // namespace dejamip::cli
