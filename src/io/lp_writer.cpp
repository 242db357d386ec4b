#include <fmt/format.h>

#include <array>

#include "io/formats.hpp"
#include "io/lp_keywords.hpp"
#include "io/words.hpp"
#include "io/written_names.hpp"

namespace dejamip::io {
namespace {

/// Keeps to the characters that every LP reader takes. Square brackets become round ones, as in CPLEX.
std::string legal_name(std::string name) {
  for (char& c : name) {
    const bool is_letter = lower_case(c) >= 'a' && lower_case(c) <= 'z';
    if (c == '[' || c == ']')
      c = c == '[' ? '(' : ')';
    else if (!is_letter && !is_digit(c) &&
             std::string_view("!#$%&(),.?@_{}|~'").find(c) == std::string_view::npos)
      c = '_';
  }
  if (name.ends_with(',')) name.back() = '_';
  const bool reserved =
      find_lp_keyword(name) ||
      std::ranges::any_of(std::array{"free", "inf", "infinity", "nan", "subject", "such", "lazy", "user",
                                     "delayed", "model", "partial"},
                          [&](std::string_view word) { return equals_any_case(name, word); });
  if (name.empty() || reserved || is_digit(name.front()) || name.find_first_of(".,(") == 0)
    name.insert(0, "_");
  return name;
}

class LpWriter {
 public:
  explicit LpWriter(const Model& model)
      : model_(model),
        columns_(
            model.column_count(), [&](int j) { return model.column_name(j); }, legal_name),
        rows_(model.row_count(), [&](int i) { return model.row_name(i); }, legal_name) {}

  std::string write() && {
    std::string name = model_.name;
    std::ranges::replace_if(name, is_blank, ' ');
    if (!name.empty()) line("\\ Problem name: " + name);
    write_objective();
    write_rows();
    line("Bounds");
    for (int j = 0; j < model_.column_count(); ++j) write_bounds(j);
    write_list("Binaries", [&](int j) { return is_plain_binary(j); });
    write_list("Generals", [&](int j) { return model_.is_integer(j) && !is_plain_binary(j); });
    write_list("Semi-continuous", [&](int j) { return model_.type[j] > ColumnType::integer; });
    if (!model_.sets.empty()) line("SOS");
    for (const auto& [set_name, type, weights] : model_.sets) {
      item("{}: S{}::", legal_name(set_name), type);
      for (const auto& [column, weight] : weights) item("{}:{}", columns_[column], weight);
      line();
    }
    line("End");
    return std::move(out_);
  }

 private:
  /// Adds a piece that stays on one line. Other readers limit the length of lines.
  template <typename... Arguments>
  void item(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    if (out_.size() - line_start_ > 90) line();
    out_ += ' ';
    fmt::format_to(std::back_inserter(out_), format, std::forward<Arguments>(arguments)...);
  }

  void line(std::string_view text = {}) {
    out_ += text;
    out_ += '\n';
    line_start_ = out_.size();
  }

  [[nodiscard]] bool is_plain_binary(int j) const {
    return model_.is_binary(j) && model_.lower[j] == 0 && model_.upper[j] == 1;
  }

  void write_bracket(std::span<const QuadraticTerm> terms, double factor, std::string_view close) {
    if (terms.empty()) return;
    item("+ [");
    for (const auto& [first, second, value] : terms) {
      if (first == second)
        item("{:+} {}^2", factor * value, columns_[first]);
      else
        item("{:+} {} * {}", factor * value, columns_[first], columns_[second]);
    }
    item("{}", close);
  }

  /// Lists every column, since a reader numbers them as they first appear.
  void write_objective() {
    line(model_.maximize ? "Maximize" : "Minimize");
    item("{}:", rows_.unused("objective"));
    for (int j = 0; j < model_.column_count(); ++j) item("{:+} {}", model_.cost[j], columns_[j]);
    write_bracket(model_.quadratic_cost, 2, "] / 2");
    if (model_.offset != 0) item("{:+}", model_.offset);
    line();
  }

  /// Few readers take a row with two sides, so it becomes two rows.
  void write_rows() {
    line("Subject To");
    std::vector<const Indicator*> indicator(model_.row_count());
    for (const Indicator& each : model_.indicators) indicator[each.row] = &each;
    std::vector<std::span<const QuadraticTerm>> quadratic(model_.row_count());
    for (const auto& [row, terms] : model_.quadratic_rows) quadratic[row] = terms;

    for (int i = 0; i < model_.row_count(); ++i) {
      const auto write_row = [&](std::string_view name, std::string_view comparison, double side) {
        item("{}:", name);
        if (indicator[i] != nullptr)
          item("{} = {:d} ->", columns_[indicator[i]->column], indicator[i]->active_value);
        for (const auto& [column, value] : model_.rows[i]) item("{:+} {}", value, columns_[column]);
        if (model_.rows[i].empty() && model_.column_count() > 0) item("0 {}", columns_[0]);
        write_bracket(quadratic[i], 1, "]");
        item("{} {}", comparison, side);
        line();
      };
      const double lower = model_.row_lower[i], upper = model_.row_upper[i];
      if (lower == upper) {
        write_row(rows_[i], "=", lower);
      } else if (lower == -infinity) {
        write_row(rows_[i], "<=", std::min(upper, 1e30));
      } else {
        write_row(rows_[i], ">=", lower);
        if (upper < infinity) write_row(rows_.unused(rows_[i] + "_upper"), "<=", upper);
      }
    }
  }

  void write_bounds(int j) {
    const double lower = model_.lower[j], upper = model_.upper[j];
    if (is_plain_binary(j) || (lower == 0 && upper == infinity)) return;
    if (lower == -infinity && upper == infinity)
      item("{} free", columns_[j]);
    else if (upper == infinity)
      item("{} >= {}", columns_[j], lower);
    else
      item("{} <= {} <= {}", lower, columns_[j], upper);
    line();
  }

  void write_list(std::string_view keyword, auto&& is_listed) {
    bool has_header = false;
    for (int j = 0; j < model_.column_count(); ++j) {
      if (!is_listed(j)) continue;
      if (!std::exchange(has_header, true)) line(keyword);
      item("{}", columns_[j]);
    }
    if (has_header) line();
  }

  const Model& model_;
  WrittenNames columns_, rows_;
  std::string out_;
  std::size_t line_start_ = 0;
};

}  // namespace

std::string format_lp(const Model& model) { return LpWriter(model).write(); }

}  // namespace dejamip::io
