#include <fmt/format.h>
#include <malloc.h>

#include <CLI/CLI.hpp>
#include <map>

#include "commands.hpp"
#include "dejamip/model.hpp"

namespace dejamip::cli {
namespace {

struct Command {
  const char* name;
  const char* summary;
  Action (*declare)(CLI::App&);
};

constexpr Command commands[] = {
    {"solve", "Solve an MPS or LP file to proven optimality", declare_solve},
    {"generate", "Write random instances of a family", declare_generate},
    {"train", "Learn a policy from a folder of past instances", declare_train},
    {"bench", "Time dejamip against default and tuned SCIP and HiGHS", declare_bench},
    {"worker", "", declare_worker},
    {"check", "Check a solution or a certificate against its model", declare_check},
    {"explain", "Name a conflict that makes a model infeasible", declare_explain},
    {"inspect", "Describe a model or a policy", declare_inspect},
    {"decompose", "Find the blocks of a model, and draw them", declare_decompose},
    {"bound", "Prove a bound by optimised cuts, with a certificate", declare_bound},
    {"predict", "Decide before the costs are known, from a table of features", declare_predict},
};

int run(int argc, char** argv) {
  CLI::App app("An exact MILP solver that learns from your past instances.", "dejamip");
  app.set_version_flag("--version", "dejamip " DEJAMIP_VERSION);
  app.require_subcommand(0, 1);
  std::map<const CLI::App*, Action> actions;
  for (const auto& [name, summary, declare] : commands) {
    CLI::App* command = app.add_subcommand(name, summary);
    if (*summary == '\0') command->group("");  // Not for users, so not in the help.
    actions[command] = declare(*command);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? exit_success : exit_bad_input;
  }
  if (app.get_subcommands().empty()) {
    fmt::print(stderr, "{}", app.help());
    return exit_bad_input;
  }
  const int code = actions.at(app.get_subcommands().front())();
  if (std::fflush(stdout) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot write the output");
  return code;
}

int run_and_report(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const InputError& error) {
    std::fprintf(stderr, "dejamip: %s\n", error.what());
    return exit_bad_input;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "dejamip: failed: %s\n", error.what());
    return exit_failure;
  }
}

}  // namespace
}  // namespace dejamip::cli

int main(int argc, char** argv) {
  // Thousands of sub-MIPs come and go in a solve. Memory that the system takes back costs a fault for each
  // page.
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 256 << 20);
  const int code = dejamip::cli::run_and_report(argc, argv);
  // An engine that missed its deadline may still be running, so static objects must not be destroyed.
  std::fflush(nullptr);
  std::quick_exit(code);
}
