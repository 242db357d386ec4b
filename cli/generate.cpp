#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <charconv>

#include "commands.hpp"
#include "families/families.hpp"
#include "io/io.hpp"
#include "options.hpp"

namespace dejamip::cli {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  std::string family, size, folder;
  int count = 50;
  unsigned seed = 0;
};

/// Whole numbers with an x or a comma between them.
std::vector<int> parse_size(std::string text) {
  const std::string given = text;
  std::erase(text, ' ');
  std::vector<int> size;
  for (const char *next = text.data(), *end = next + text.size(); next != end;) {
    const bool separated = size.empty() || std::string_view("xX,").find(*next++) != std::string_view::npos;
    const auto [after, error] = std::from_chars(next, end, size.emplace_back());
    if (!separated || error != std::errc{})
      throw InputError(fmt::format("--size '{}' is not a size such as 500x1000", given));
    next = after;
  }
  return size;
}

int run(const Arguments& arguments) {
  const std::vector<int> size = parse_size(arguments.size);
  const fs::path folder = arguments.folder;
  for (int number = 1; number <= arguments.count; ++number) {
    const Model model = generate(arguments.family, size, arguments.seed, number);
    const fs::path file = folder / fmt::format("{}_{:04}.mps", arguments.family, number);
    std::error_code error;
    if (fs::create_directories(folder, error); error)
      throw InputError(fmt::format("cannot make the folder {}: {}", folder.string(), error.message()));
    if (!fs::exists(file, error))
      write_model(model, file);
    else if (read_model(file) != model)
      throw InputError(
          fmt::format("{} holds another instance; remove it, or choose another folder", file.string()));
  }
  fmt::print("{} {} instance{} in {}\n", arguments.count, arguments.family, arguments.count == 1 ? "" : "s",
             folder.string());
  return exit_success;
}

}  // namespace

Action declare_generate(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.add_option("FAMILY", arguments->family, "One of the families below")->required()->type_name("");
  add_count(command, "-n,--count", arguments->count, "How many instances to write");
  command.add_option("--size", arguments->size, "The family's size, such as 500x1000")->type_name("SIZE");
  add_seed(command, arguments->seed);
  command.add_option("-o,--output", arguments->folder, "The folder to write to")
      ->required()
      ->type_name("FOLDER");

  std::string list = "FAMILIES:";
  for (const auto& [name, description, size_syntax, default_size] : families())
    list += fmt::format("\n{}: {}; {} [{}]", name, description, size_syntax, fmt::join(default_size, "x"));
  command.footer(list);
  return [arguments] { return run(*arguments); };
}

}  // namespace dejamip::cli
