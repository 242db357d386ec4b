#include <fmt/format.h>

#include "io/draft.hpp"
#include "io/formats.hpp"
#include "io/words.hpp"
#include "io/written_names.hpp"

namespace dejamip::io {
namespace {

std::string legal_name(std::string name) {
  std::ranges::replace_if(name, is_blank, '_');
  if (name.empty() || name.front() == '$' || name == "*")
    name.insert(0, "_");  // These would start a comment.
  return name;
}

/// A row as MPS states it.
struct RowForm {
  char type;
  double rhs, range = 0;
};

RowForm row_form(double lower, double upper) {
  if (lower == upper) return {'E', lower};
  if (lower == -infinity) return {'L', std::min(upper, 1e30)};
  if (upper == infinity) return {'G', lower};
  // The reader adds or subtracts the range, and the sum must round to the other side where it can.
  const double range = upper - lower;
  return lower + range == upper ? RowForm{'G', lower, range} : RowForm{'L', upper, range};
}

class MpsWriter {
 public:
  explicit MpsWriter(const Model& model)
      : model_(model),
        columns_(
            model.column_count(), [&](int j) { return model.column_name(j); }, legal_name),
        rows_(
            model.row_count(), [&](int i) { return model.row_name(i); }, legal_name),
        objective_(rows_.unused("objective")) {}

  std::string write() && {
    print("NAME          {}\n", model_.name.empty() ? "model" : legal_name(model_.name));
    if (model_.maximize) out_ += "OBJSENSE\n    MAX\n";
    write_rows();
    write_columns();
    write_sides();
    out_ += "BOUNDS\n";
    for (int j = 0; j < model_.column_count(); ++j) write_bounds(j);
    write_sets();
    write_quadratics();
    if (!model_.indicators.empty()) out_ += "INDICATORS\n";
    for (const auto& [row, column, active_value] : model_.indicators)
      print(" IF {:8}  {:8}  {:d}\n", rows_[row], columns_[column], active_value);
    out_ += "ENDATA\n";
    return std::move(out_);
  }

 private:
  template <typename... Arguments>
  void print(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(out_), format, std::forward<Arguments>(arguments)...);
  }

  /// Short names fall on the fixed columns, for the readers that guess the layout from a line.
  void entry(std::string_view first, std::string_view second, double value) {
    print("    {:8}  {:8}  {}\n", first, second, value);
  }

  [[nodiscard]] RowForm form(int row) const { return row_form(model_.row_lower[row], model_.row_upper[row]); }

  void write_rows() {
    print("ROWS\n N  {}\n", objective_);
    for (int i = 0; i < model_.row_count(); ++i) {
      if (model_.row_lower[i] > model_.row_upper[i])
        throw InputError(
            fmt::format("MPS cannot hold row {}, whose sides cross; write an LP file", rows_[i]));
      print(" {}  {}\n", form(i).type, rows_[i]);
    }
  }

  void write_columns() {
    out_ += "COLUMNS\n";
    const SparseMatrix matrix = model_.rows.transposed(model_.column_count());
    bool marked = false;
    const auto mark = [&](bool integer) {
      if (std::exchange(marked, integer) != integer)
        print("    MARKER    'MARKER'                 '{}'\n", integer ? "INTORG" : "INTEND");
    };
    for (int j = 0; j < model_.column_count(); ++j) {
      mark(model_.is_integer(j));
      if (model_.cost[j] != 0 || matrix[j].empty()) entry(columns_[j], objective_, model_.cost[j]);
      for (const auto& [row, value] : matrix[j]) entry(columns_[j], rows_[row], value);
    }
    mark(false);
  }

  void write_sides() {
    out_ += "RHS\n";
    if (model_.offset != 0) entry("RHS", objective_, -model_.offset);
    for (int i = 0; i < model_.row_count(); ++i)
      if (form(i).rhs != 0) entry("RHS", rows_[i], form(i).rhs);
    bool has_header = false;
    for (int i = 0; i < model_.row_count(); ++i) {
      if (form(i).range == 0) continue;
      if (!std::exchange(has_header, true)) out_ += "RANGES\n";
      entry("RANGE", rows_[i], form(i).range);
    }
  }

  /// Leaves nothing to the defaults on which readers differ: those of integers and of negative upper bounds.
  void write_bounds(int j) {
    const double lower = model_.lower[j], upper = model_.upper[j];
    const auto flag = [&](std::string_view type) { print(" {} BOUND     {}\n", type, columns_[j]); };
    const auto bound = [&](std::string_view type, double value) {
      print(" {} BOUND     {:8}  {}\n", type, columns_[j], value);
    };
    const bool semi = model_.type[j] > ColumnType::integer;
    if (!semi && lower == upper) return bound("FX", lower);
    if (!semi && lower == -infinity && upper == infinity) return flag("FR");
    if (model_.is_binary(j) && lower == 0 && upper == 1) return flag("BV");

    if (lower == -infinity)
      flag("MI");
    else if (lower != 0 || upper < 0)
      bound("LO", lower);
    if (semi)
      bound(model_.is_integer(j) ? "SI" : "SC", std::min(upper, 1e30));
    else if (upper < infinity)
      bound("UP", upper);
    else if (model_.is_integer(j))
      flag("PL");
  }

  void write_sets() {
    if (!model_.sets.empty()) out_ += "SOS\n";
    for (const auto& [name, type, weights] : model_.sets) {
      print(" S{} {}\n", type, legal_name(name));
      for (const auto& [column, weight] : weights) print("    {:8}  {}\n", columns_[column], weight);
    }
  }

  /// QUADOBJ holds a triangle of Q in x'Qx / 2, and QCMATRIX the whole of Q in x'Qx.
  void write_quadratics() {
    if (!model_.quadratic_cost.empty()) out_ += "QUADOBJ\n";
    for (const auto& [first, second, value] : combined(model_.quadratic_cost))
      entry(columns_[first], columns_[second], first == second ? 2 * value : value);
    for (const auto& [row, terms] : model_.quadratic_rows) {
      print("QCMATRIX   {}\n", rows_[row]);
      for (const auto& [first, second, value] : combined(terms)) {
        entry(columns_[first], columns_[second], first == second ? value : value / 2);
        if (first != second) entry(columns_[second], columns_[first], value / 2);
      }
    }
  }

  static std::vector<QuadraticTerm> combined(std::vector<QuadraticTerm> terms) {
    combine_terms(terms);
    return terms;
  }

  const Model& model_;
  WrittenNames columns_, rows_;
  std::string objective_, out_;
};

}  // namespace

std::string format_mps(const Model& model) { return MpsWriter(model).write(); }

}  // namespace dejamip::io
