#pragma once
#include <cstdint>
#include <string>
#include <vector>

namespace CLI {
class App;
class Option;
}  // namespace CLI

/// Options that several commands share. Each variable holds its default, and must outlive the parsing.
namespace dejamip::cli {

/// Seconds, or a number followed by s, m or h.
CLI::Option* add_duration(CLI::App& command, const std::string& name, double& seconds,
                          const std::string& help);
/// A whole number from 1 to `most`.
CLI::Option* add_count(CLI::App& command, const std::string& name, int& count, const std::string& help,
                       int most = 1'000'000);
/// Words between commas; the option may be repeated.
CLI::Option* add_list(CLI::App& command, const std::string& name, std::vector<std::string>& words,
                      const std::string& help);

CLI::Option* add_gap(CLI::App& command, double& gap);
CLI::Option* add_seed(CLI::App& command, unsigned& seed);
CLI::Option* add_memory_limit(CLI::App& command, std::int64_t& bytes);
/// Sets `threads` to the cores that the process may use, as the default.
CLI::Option* add_threads(CLI::App& command, int& threads);

}  // namespace dejamip::cli
