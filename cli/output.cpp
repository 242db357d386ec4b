#include "output.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <nlohmann/json.hpp>

#include "dejamip/model.hpp"

namespace dejamip::cli {

void print_json(const Json& value) {
  fmt::print("{}\n", value.dump(-1, ' ', false, Json::error_handler_t::replace));
}

void print_warnings(std::span<const std::string> warnings) {
  for (const std::string& warning : warnings) fmt::print(stderr, "warning: {}\n", warning);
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
    if (fs::equivalent(file, input, ignored))
      throw refusal("that would overwrite the input " + input.string());
  if (access(file.c_str(), F_OK) == 0 || errno != ENOENT) require_access(file, W_OK);
  // A regular file is replaced by way of a new one in its folder.
  if (!fs::is_other(file, ignored))
    require_access(fs::weakly_canonical(fs::absolute(file), ignored).parent_path() / ".", W_OK | X_OK);
}

}  // namespace dejamip::cli
