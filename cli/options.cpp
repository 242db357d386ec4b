#include "options.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <cmath>

#include "process.hpp"

namespace dejamip::cli {
namespace {

/// A number with a unit, and the values that it may take.
struct Quantity {
  std::map<std::string, double> units;  ///< In lower case. The empty unit is that of a bare number.
  double least = 0, most = infinity;
  bool whole = false;
  std::string expected;
};

CLI::Option* add_quantity(CLI::App& command, const std::string& name, const std::string& help,
                          Quantity quantity, std::function<void(double)> store) {
  auto parse = [name, quantity = std::move(quantity), store = std::move(store)](const std::string& text) {
    double number = 0;
    const auto [rest, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const auto unit = quantity.units.find(CLI::detail::to_lower(CLI::detail::trim_copy(rest)));
    const double value = error == std::errc{} && unit != quantity.units.end() ? number * unit->second : NAN;
    if (!(value >= quantity.least && value <= quantity.most) ||
        (quantity.whole && value != std::floor(value)))
      throw CLI::ValidationError(name, fmt::format("'{}' is not {}", text, quantity.expected));
    store(value);
  };
  return command.add_option_function<std::string>(name, std::move(parse), help);
}

Quantity whole_number(double least, double most) {
  return {{{"", 1}}, least, most, true, fmt::format("a whole number from {:.0f} to {:.0f}", least, most)};
}

}  // namespace

CLI::Option* add_duration(CLI::App& command, const std::string& name, double& seconds,
                          const std::string& help) {
  const Quantity duration{.units = {{"", 1}, {"ms", 1e-3}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}},
                          .expected = "a duration, such as 30, 90s, 10m or 1.5h"};
  return add_quantity(command, name, help, duration, [&](double value) { seconds = value; })
      ->type_name("DURATION")
      ->default_str(seconds > 0 && seconds < infinity ? fmt::format("{:g}s", seconds) : "");
}

CLI::Option* add_count(CLI::App& command, const std::string& name, int& count, const std::string& help,
                       int most) {
  return add_quantity(command, name, help, whole_number(1, most),
                      [&](double value) { count = static_cast<int>(value); })
      ->type_name("N")
      ->default_str(std::to_string(count));
}

CLI::Option* add_list(CLI::App& command, const std::string& name, std::vector<std::string>& words,
                      const std::string& help) {
  return command.add_option(name, words, help)->delimiter(',')->allow_extra_args(false)->type_name("A,B");
}

CLI::Option* add_gap(CLI::App& command, double& gap) {
  const Quantity share{
      .units = {{"", 1}, {"%", 0.01}}, .most = 1, .expected = "a gap from 0 to 1, such as 1e-4 or 1%"};
  return add_quantity(command, "--gap", "Relative gap at which a solution counts as optimal", share,
                      [&](double value) { gap = value; })
      ->type_name("GAP")
      ->default_str(fmt::format("{:g}", gap));
}

CLI::Option* add_seed(CLI::App& command, unsigned& seed) {
  return add_quantity(command, "--seed", "Seed of every random choice",
                      whole_number(0, std::numeric_limits<unsigned>::max()),
                      [&](double value) { seed = static_cast<unsigned>(value); })
      ->type_name("K")
      ->default_str(std::to_string(seed));
}

CLI::Option* add_memory_limit(CLI::App& command, std::int64_t& bytes) {
  Quantity size{.units = {{"", 1}, {"b", 1}},
                .least = 0x1p20,
                .most = 0x1p62,
                .expected = "a size of at least 1M, such as 512M or 4G"};
  double factor = 1;
  for (const std::string prefix : {"k", "m", "g", "t"}) {
    factor *= 1024;
    for (const char* ending : {"", "b", "ib"}) size.units[prefix + ending] = factor;
  }
  return add_quantity(command, "--memory-limit", "Most memory that a solve may hold, such as 4G", size,
                      [&](double value) { bytes = static_cast<std::int64_t>(value); })
      ->type_name("SIZE");
}

CLI::Option* add_threads(CLI::App& command, int& threads) {
  threads = available_cores();
  return add_count(command, "--threads", threads, "Cores to use", 1024);
}

}  // namespace dejamip::cli
