#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <charconv>

#include "commands.hpp"
#include "families/families.hpp"
#include "files/files.hpp"
#include "io/io.hpp"
#include "lookalike/lookalike.hpp"
#include "options.hpp"
#include "process.hpp"
#include "solve/solve.hpp"
#include "train/instances.hpp"

namespace dejamip::cli {
namespace {

namespace fs = std::filesystem;

struct Arguments {
  std::string family, size, folder;
  int count = 50;
  unsigned seed = 0;
  std::vector<fs::path> like;
  double time_limit = 10;
  int threads = 1;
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

int write_family(const Arguments& arguments) {
  const std::vector<int> size = parse_size(arguments.size);
  const fs::path folder = arguments.folder;
  for (int number = 1; number <= arguments.count; ++number) {
    const Model model = generate(arguments.family, size, arguments.seed, number);
    const fs::path file = folder / fmt::format("{}_{:04}.mps", arguments.family, number);
    make_folder(folder);
    if (std::error_code ignored; !fs::exists(file, ignored))
      write_model(model, file);
    else if (read_model(file) != model)
      throw InputError(
          fmt::format("{} holds another instance; remove it, or choose another folder", file.string()));
  }
  fmt::print("{} {} instance{} in {}\n", arguments.count, arguments.family, arguments.count == 1 ? "" : "s",
             folder.string());
  return exit_success;
}

int write_lookalikes(const Arguments& arguments) {
  if (arguments.time_limit <= 0) throw InputError("--time-limit must be more than zero");
  const auto solve_briefly = [&](const Model& model) {
    return solve(model, {.deadline = deadline_from_now(arguments.time_limit), .threads = arguments.threads})
        .result;
  };
  const auto log = [](std::string_view line) { fmt::print(stderr, "{}\n", line); };
  const lookalike::Tally tally =
      lookalike::make_lookalikes(list_model_files(arguments.like),
                                 {arguments.folder, arguments.count, arguments.seed, solve_briefly, log});
  fmt::print("{} instance{} in {}, {} with a proven optimum\nRejected: {}\n", tally.written,
             tally.written == 1 ? "" : "s", arguments.folder, tally.labelled, tally.rejections());
  return tally.interrupted ? exit_interrupted : exit_success;
}

int run(const Arguments& arguments) {
  if (!arguments.like.empty()) return write_lookalikes(arguments);
  if (arguments.family.empty())
    throw InputError("name a FAMILY, or give --like FOLDER; --help lists the families");
  return write_family(arguments);
}

}  // namespace

Action declare_generate(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::Option* family =
      command.add_option("FAMILY", arguments->family, "One of the families below")->type_name("");
  CLI::Option* like = command.add_option("--like", arguments->like, "Make instances like your own, instead")
                          ->type_name("FOLDER|FILE")
                          ->excludes(family);
  add_count(command, "-n,--count", arguments->count, "How many instances to write");
  command.add_option("--size", arguments->size, "The family's size, such as 500x1000")
      ->type_name("SIZE")
      ->excludes(like);
  add_duration(command, "--time-limit", arguments->time_limit, "Of the solve that checks each instance")
      ->needs(like);
  add_threads(command, arguments->threads)->needs(like);
  add_seed(command, arguments->seed);
  command.add_option("-o,--output", arguments->folder, "The folder to write to")
      ->required()
      ->type_name("FOLDER");

  std::string list = "FAMILIES:";
  for (const Family& family : families())
    list += fmt::format("\n{}: {}; {} [{}]", family.name, family.description, family.size_syntax,
                        fmt::join(family.default_size, "x"));
  command.footer(list);
  return [arguments] { return run(*arguments); };
}

}  // namespace dejamip::cli
