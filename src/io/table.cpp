#include "io/table.hpp"

#include <fmt/format.h>

#include <boost/spirit/home/x3.hpp>
#include <ranges>
#include <set>

#include "io/words.hpp"

namespace dejamip {
namespace {

namespace x3 = boost::spirit::x3;
using Cells = std::vector<std::string>;

constexpr int most_lines_in_a_row = 1'000;
constexpr std::string_view formula_starts = "=+-@\t\r";

/// RFC 4180, with blanks allowed around a quoted cell.
std::optional<Cells> split(std::string_view record, char delimiter) {
  const auto quote = x3::lit('"');
  const auto quoted = x3::rule<class Quoted, std::string>() =
      *x3::lit(' ') >> quote >> *(~x3::char_('"') | quote >> x3::char_('"')) >> quote >> *x3::lit(' ');
  const auto bare = x3::rule<class Bare, std::string>() = !(*x3::lit(' ') >> quote) >> *~x3::char_(delimiter);
  Cells cells;
  if (!x3::parse(record.begin(), record.end(), (quoted | bare) % delimiter >> x3::eoi, cells)) return {};
  for (std::string& cell : cells) {
    cell = std::string(io::trim(cell));
    if (cell.size() > 1 && cell[0] == '\'' && formula_starts.find(cell[1]) != formula_starts.npos)
      cell.erase(0, 1);
  }
  return cells;
}

/// A name may hold a comma where that is no delimiter, so the comma comes last.
char delimiter_of(std::string_view header) {
  for (const char delimiter : {'\t', ';'})
    if (const auto cells = split(header, delimiter); cells && cells->size() > 1) return delimiter;
  return ',';
}

std::optional<double> plain_number(std::string cell, char decimal_mark) {
  if (cell.find_first_not_of(std::string("0123456789+-eE") + decimal_mark) != cell.npos) return {};
  std::ranges::replace(cell, ',', '.');
  const std::optional<double> value = io::parse_number(cell);
  return value && std::abs(*value) < io::infinite_size ? value : std::nullopt;
}

/// As in 1,234.
bool may_group_thousands(std::string_view cell, char mark) {
  if (cell.starts_with('-')) cell.remove_prefix(1);
  return cell.size() - cell.find(mark) == 4 && cell.size() <= 7 && cell.size() > 4 && !cell.starts_with('0');
}

/// From every cell, so that all columns are read alike. Zero where a point may only group thousands.
char decimal_mark_of(const Table& table) {
  const auto shows = [&](char mark, bool is_usual) {
    return std::ranges::any_of(table.rows | std::views::join, [&](const std::string& cell) {
      return cell.find(mark) != cell.npos && plain_number(cell, mark) &&
             (is_usual || !may_group_thousands(cell, mark));
    });
  };
  const bool semicolons = table.delimiter == ';', points = shows('.', false);
  if (shows(',', semicolons) && !(points && table.delimiter == ',')) return ',';
  return semicolons && !points ? '\0' : '.';
}

std::string escaped(const std::string& cell, char delimiter) {
  const bool runs =
      cell.find_first_of(formula_starts) == 0 && !plain_number(cell, '.') && !plain_number(cell, ',');
  if (!runs && cell.find_first_of(std::string("\",;\t\r\n") + delimiter) == cell.npos) return cell;
  std::string text = runs ? "\"'" : "\"";
  for (const char c : cell) text.append(c == '"' ? 2 : 1, c);
  return text + '"';
}

/// A delimiter of zero is settled by this record. One that ends in an open quote takes in the next lines.
Cells take_record(io::TextFile& text, std::string_view line, char& delimiter) {
  const std::int64_t first = text.line_number();
  for (std::string record(line);;) {
    const char mark = delimiter != 0 ? delimiter : delimiter_of(record);
    if (std::optional<Cells> cells = split(record, mark)) {
      delimiter = mark;
      return *std::move(cells);
    }
    if (!split(record + '"', delimiter != 0 ? delimiter : delimiter_of(record + '"')))
      text.fail_at(first, "a quoted cell has text after its closing quote");
    do {
      if (!text.next(line) || text.line_number() - first > most_lines_in_a_row)
        text.fail_at(first, "a quote is never closed");
      (record += '\n') += line;
    } while (line.find('"') == line.npos);
  }
}

}  // namespace

Table Table::read(const std::filesystem::path& file) {
  io::TextFile text(file);
  Table table{.file = file.string(), .delimiter = 0, .byte_order_mark = text.has_byte_order_mark()};
  const auto is_empty = [](const std::string& cell) { return cell.empty(); };
  for (std::string_view line; text.next(line);) {
    if (io::trim(line).empty()) continue;
    if (table.delimiter == 0 && line.size() == 5 && line.starts_with("sep=")) {
      table.delimiter = line.back();
      continue;
    }
    const std::int64_t first = text.line_number();
    Cells cells = take_record(text, line, table.delimiter);
    if (std::ranges::all_of(cells, is_empty)) continue;
    if (table.header.empty()) {
      std::set<std::string_view> names;
      for (const std::string& name : cells)
        if (!name.empty() && !names.insert(name).second)
          text.fail("two columns are called " + io::quote(name));
      table.header = std::move(cells);
      continue;
    }
    const std::size_t width = table.header.size();
    if (cells.size() > width && !std::all_of(cells.begin() + width, cells.end(), is_empty))
      text.fail_at(first, fmt::format("this row has {} cells, and the header {}", cells.size(), width));
    if ((table.rows.size() + 1) * width > most_cells)
      text.fail(fmt::format("a table may have {} cells at most", most_cells));
    cells.resize(width);
    table.rows.push_back(std::move(cells));
    table.lines.push_back(first);
  }
  if (table.rows.empty()) text.fail_at(0, "a table needs a header and at least one row");
  return table;
}

void Table::write(const std::filesystem::path& target) const {
  std::string text = byte_order_mark ? "\uFEFF" : "";
  const auto add = [&](const Cells& cells) {
    for (const std::string& cell : cells) (text += escaped(cell, delimiter)) += delimiter;
    text.back() = '\n';
  };
  add(header);
  std::ranges::for_each(rows, add);
  io::write_text(target, text);
}

std::vector<double> Table::numbers(std::span<const int> columns) const {
  const char mark = decimal_mark_of(*this);
  std::vector<double> values;
  values.reserve(rows.size() * columns.size());
  for (std::size_t i = 0; i < rows.size(); ++i)
    for (const int k : columns) {
      const std::string& cell = rows[i][k];
      const std::optional<double> value = plain_number(cell, mark != 0 ? mark : ',');
      if (!value)
        throw InputError(fmt::format(
            "{}:{}: the cell in column {} {}", file, lines[i], io::quote(header[k]),
            cell.empty()
                ? "is empty"
                : fmt::format("is {}, which is not a number with a decimal {} and no thousands separator",
                              io::quote(cell), mark == '.' ? "point" : "comma")));
      values.push_back(*value);
    }
  return values;
}

std::string Table::cell_for(double value) const {
  std::string cell = fmt::format("{:.12g}", value + 0.0);
  if (delimiter == ';') std::ranges::replace(cell, '.', ',');
  return cell;
}

}  // namespace dejamip
