#pragma once
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace dejamip {

/// A CSV file with a header, as a spreadsheet saves it.
struct Table {
  static constexpr std::size_t most_cells = 20'000'000;

  std::string file;
  char delimiter = ',';
  bool byte_order_mark = false;                ///< Spreadsheets need it to recognise UTF-8.
  std::vector<std::string> header;             ///< Distinct, but for empty ones.
  std::vector<std::vector<std::string>> rows;  ///< Each as long as the header.
  std::vector<std::int64_t> lines;             ///< Where each row begins in the file.

  /// Rows with no text are left out. Throws InputError.
  [[nodiscard]] static Table read(const std::filesystem::path& file);
  /// Text that a spreadsheet would run as a formula gets an apostrophe before it, which `read` drops.
  void write(const std::filesystem::path& target) const;

  /// The cells of these columns, row after row. Throws InputError with the first that is no finite number.
  [[nodiscard]] std::vector<double> numbers(std::span<const int> columns) const;
  /// With the decimal mark that goes with the delimiter.
  [[nodiscard]] std::string cell_for(double value) const;
};

}  // namespace dejamip
