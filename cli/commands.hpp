#pragma once
#include <functional>

namespace CLI {
class App;
}

namespace dejamip::cli {

inline constexpr int exit_success = 0, exit_failure = 1, exit_bad_input = 2, exit_interrupted = 130;

/// Runs a command whose arguments have been parsed, and returns the exit code. InputError means exit code 2.
using Action = std::function<int()>;

/// Each declares the arguments of one command. The action owns the values that they are parsed into.
Action declare_solve(CLI::App& command);
Action declare_generate(CLI::App& command);
Action declare_train(CLI::App& command);
Action declare_bench(CLI::App& command);
Action declare_worker(CLI::App& command);
Action declare_check(CLI::App& command);
Action declare_inspect(CLI::App& command);
Action declare_decompose(CLI::App& command);
Action declare_bound(CLI::App& command);
Action declare_explain(CLI::App& command);
Action declare_predict(CLI::App& command);

}  // namespace dejamip::cli
