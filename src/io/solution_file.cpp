#include <fmt/format.h>

#include "io/io.hpp"
#include "io/name_table.hpp"
#include "io/words.hpp"

namespace dejamip {
namespace {

using namespace io;

/// Removes the last blank-separated word from `text` and returns it.
std::string_view take_last_word(std::string_view& text) {
  std::size_t start = text.size();
  while (start > 0 && !is_blank(text[start - 1])) --start;
  const std::string_view word = text.substr(start);
  text = trim(text.substr(0, start));
  return word;
}

/// The columns that SCIP's readers add for indicators and quadratic objectives.
bool is_added_by_scip(std::string_view name) {
  return name.starts_with("indslack_") || name.starts_with("indneg_") || name == "quadobjvar" ||
         name == "qmatrixvar" || name == "nlobjvar";
}

class SolutionReader {
 public:
  SolutionReader(const Model& model, const std::filesystem::path& file)
      : text_(file), x_(model.column_count()), listed_(model.column_count()) {
    for (int j = 0; j < model.column_count(); ++j)
      if (const std::string name = model.column_name(j); !names_.contains(name)) {
        names_.add(name);
        column_of_name_.push_back(j);
      }
  }

  std::vector<double> read() {
    std::string_view line;
    do {
      if (!text_.next(line)) text_.fail_at(0, "the file holds no solution");
      line = trim(line);
    } while (line.empty());
    if (line == "Model status")
      read_highs();
    else if (line == "Columns")
      read_highs_table();
    else
      read_list(line);
    text_.skip_rest();
    return std::move(x_);
  }

  [[nodiscard]] std::optional<double> stated_objective() const { return objective_; }
  [[nodiscard]] bool lists(int column) const { return listed_[column]; }

 private:
  /// Takes the value from a line that states the objective, and returns false for any other.
  bool read_objective(std::string_view line) {
    if (!equals_any_case(first_word(line), "=obj=") && !line.starts_with("objective value:") &&
        !line.starts_with("# Objective value ="))
      return false;
    objective_ = parse_number(take_last_word(line));
    return true;
  }

  /// MIPLIB, SCIP and Gurobi: lines of a name and a value, among comments and headers.
  void read_list(std::string_view line) {
    bool has_solution = false;
    do {
      line = trim(line);
      if (line == "=infeas=" || line.starts_with("no solution available"))
        text_.fail("the file holds no solution");
      if (line.empty() || line.starts_with("solution status:") || line.starts_with("feasible solution"))
        continue;
      const bool states_objective = read_objective(line);
      if (line.starts_with('#') && !names_.contains(first_word(line))) continue;
      has_solution = true;
      if (states_objective) continue;
      if (line.ends_with(')')) line = trim(line.substr(0, line.rfind("(obj:")));
      const std::string_view value = take_last_word(line);
      set(line, value);
    } while (text_.next(line));
    if (!has_solution) text_.fail_at(0, "the file holds no solution");
  }

  /// "# Columns N" and N lines of a name and a value. A negative N marks the sparse form, which adds an
  /// index.
  void read_highs() {
    std::string_view line;
    do {
      if (!text_.next(line) || line.starts_with("# Dual")) text_.fail("the file holds no solution");
      if (line.starts_with("Objective ")) objective_ = parse_number(first_word(line.substr(9)));
    } while (!line.starts_with("# Columns"));
    const double count = require_number(text_, first_word(line.substr(9)));
    for (std::int64_t k = 0; static_cast<double>(k) < std::abs(count);) {
      if (!text_.next(line)) text_.fail("the file ends before its last column: it was cut off");
      line = trim(line);
      if (line.empty()) continue;
      if (count < 0) take_last_word(line);
      const std::string_view value = take_last_word(line);
      set(line, value);
      ++k;
    }
  }

  /// Lines of "index [status] lower upper value [dual] [type] name", from a heading up to "Rows".
  void read_highs_table() {
    std::string_view line;
    while (text_.next(line)) {
      line = trim(line);
      if (line == "Rows") return;
      if (line.empty() || take_word(line) == "Index") continue;
      const std::string_view name = take_last_word(line);
      if (!parse_number(take_word(line))) take_word(line);
      take_word(line);
      set(name, take_word(line));
    }
    text_.fail("the file ends within the table of columns: it was cut off");
  }

  void set(std::string_view name, std::string_view value) {
    if (name.empty())
      text_.fail(fmt::format("expected a column's name and its value, but found {}", quote(value)));
    const int position = names_.find(name);
    if (position == NameTable::absent && is_added_by_scip(name)) return;
    if (position == NameTable::absent) text_.fail(fmt::format("the model has no column {}", quote(name)));
    const int column = column_of_name_[position];
    if (listed_[column]) text_.fail(fmt::format("column {} is listed twice", quote(name)));
    listed_[column] = true;
    x_[column] = require_number(text_, value);
    if (!std::isfinite(x_[column])) text_.fail(fmt::format("the value of {} is infinite", quote(name)));
  }

  TextFile text_;
  NameTable names_;
  std::vector<int> column_of_name_;
  std::vector<double> x_;
  std::vector<bool> listed_;
  std::optional<double> objective_;
};

/// Files round their numbers, so the leeway grows with the terms of the objective, which may cancel.
bool gives_objective(const Model& model, std::span<const double> x, double stated) {
  const double objective = model.objective(x);
  double size = std::abs(objective - model.offset);
  for (int j = 0; j < model.column_count(); ++j) size = std::max(size, std::abs(model.cost[j] * x[j]));
  return std::abs(stated - objective) <= 1e-6 * std::max(1.0, size) + 1e-9 * std::abs(model.offset);
}

}  // namespace

std::vector<double> read_solution(const Model& model, const std::filesystem::path& file,
                                  std::string* discrepancy) {
  SolutionReader reader(model, file);
  std::vector<double> x = reader.read();
  if (const auto stated = reader.stated_objective();
      discrepancy != nullptr && stated && !gives_objective(model, x, *stated))
    *discrepancy = fmt::format("{} states the objective {:.12g}, but its values give {:.12g}", file.string(),
                               *stated, model.objective(x));
  return x;
}

std::vector<Entry> read_partial_solution(const Model& model, const std::filesystem::path& file) {
  SolutionReader reader(model, file);
  const std::vector<double> x = reader.read();
  std::vector<Entry> listed;
  for (int j = 0; j < model.column_count(); ++j)
    if (reader.lists(j)) listed.push_back({j, x[j]});
  return listed;
}

void write_solution(const Model& model, std::span<const double> x, const std::filesystem::path& file) {
  std::string text = fmt::format("=obj= {}\n", model.objective(x));
  for (int j = 0; j < model.column_count(); ++j)
    if (x[j] != 0) fmt::format_to(std::back_inserter(text), "{} {}\n", model.column_name(j), x[j]);
  write_text(file, text);
}

}  // namespace dejamip
