#pragma once
#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "dejamip/model.hpp"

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

/// The same for each of the `outputs` that is asked for. They must also differ, and none may be a policy.
void require_outputs(const std::vector<std::optional<std::string>>& outputs,
                     const std::vector<std::filesystem::path>& inputs);

/// Throws InputError unless the model is valid and plain, since only that can be `treated`.
void require_linear(const Model& model, const std::string& file, std::string_view treated);

/// Reads such a model, and prints its warnings.
[[nodiscard]] Model read_linear_model(const std::string& file, std::string_view treated);

}  // namespace dejamip::cli
