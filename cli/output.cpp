#include "output.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "files/files.hpp"
#include "io/io.hpp"
#include "reformulate/cuts/certificate.hpp"
#include "solve/validate.hpp"

namespace dejamip::cli {

void print_json(const Json& value) {
  fmt::print("{}\n", value.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void print_warnings(std::span<const std::string> warnings) {
  for (const std::string& warning : warnings) fmt::print(stderr, "warning: {}\n", warning);
}

/// A policy opens with the length of its header in eight bytes, of which the last four are zero.
bool is_policy_file(const std::filesystem::path& file) {
  std::error_code ignored;
  std::string head(9, ' ');
  if (std::filesystem::is_regular_file(file, ignored))
    std::ifstream(file, std::ios::binary).read(head.data(), head.size());
  return file.extension() == ".policy" || head.ends_with(std::string_view("\0\0\0\0{", 5));
}

void require_writable(const std::filesystem::path& file, std::span<const std::filesystem::path> inputs) {
  namespace fs = std::filesystem;
  const auto refusal = [&](const std::string& reason) {
    return InputError{fmt::format("cannot write {}: {}", file.string(), reason)};
  };
  const auto require_access = [&](const fs::path& path, int mode) {
    if (access(path.c_str(), mode) != 0) throw refusal(std::generic_category().message(errno));
  };
  std::error_code ignored;
  if (!file.has_filename() || fs::is_directory(file, ignored)) throw refusal("it names a folder");
  for (const fs::path& input : inputs)
    if (fs::equivalent(file, input, ignored) ||
        fs::absolute(file).lexically_normal() == fs::absolute(input, ignored).lexically_normal())
      throw refusal("that would overwrite the input " + input.string());
  if (is_model_file(file)) throw refusal("that is the name of a model");
  if (access(file.c_str(), F_OK) == 0 || errno != ENOENT) require_access(file, W_OK);
  // A regular file is replaced by way of a new one in its folder.
  if (!is_stream(file))
    require_access(fs::weakly_canonical(fs::absolute(file), ignored).parent_path() / ".", W_OK | X_OK);
}

void require_outputs(const std::vector<std::optional<std::string>>& outputs,
                     const std::vector<std::filesystem::path>& inputs) {
  std::set<std::filesystem::path> taken;
  for (const std::optional<std::string>& file : outputs) {
    if (!file) continue;
    require_writable(*file, inputs);
    if (is_policy_file(*file) && !cuts::Certificate::is_one(*file))
      throw InputError(fmt::format("cannot write to {}, which is a policy", *file));
    if (!is_stream(*file) &&
        !taken.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(*file))).second)
      throw InputError(fmt::format("two outputs are both named {}", *file));
  }
}

Model read_linear_model(const std::string& file, std::string_view treated) {
  std::vector<std::string> warnings;
  Model model = read_model(file, &warnings);
  print_warnings(warnings);
  require_linear(model, file, treated);
  return model;
}

void require_linear(const Model& model, const std::string& file, std::string_view treated) {
  validate(model);
  if (!model.is_plain())
    throw InputError(
        fmt::format("{} has quadratic terms, indicators, special ordered sets or semi-continuous columns, "
                    "and only a linear model without them can be {}",
                    file, treated));
}

}  // namespace dejamip::cli
