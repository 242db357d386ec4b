#include "io/draft.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "io/words.hpp"

namespace dejamip::io {
namespace {

template <typename Term>
void combine(std::vector<Term>& terms, auto key) {
  if (!std::ranges::is_sorted(terms, {}, key)) std::ranges::sort(terms, {}, key);
  std::size_t kept = 0;
  for (const Term& term : terms) {
    if (kept > 0 && key(terms[kept - 1]) == key(term))
      terms[kept - 1].value += term.value;
    else
      terms[kept++] = term;
  }
  terms.resize(kept);
  std::erase_if(terms, [](const Term& term) { return term.value == 0; });
}

bool is_fixed_at_one(const Model& model, int column) {
  if (model.type[column] != ColumnType::continuous) return false;
  if (model.lower[column] == 1 && model.upper[column] == 1) return true;
  for (int i = 0; i < model.row_count(); ++i)
    if (model.rows[i].size() == 1 && model.rows[i][0] == Entry{column, 1} && model.row_lower[i] == 1 &&
        model.row_upper[i] == 1 && model.row_names[i] == "c_e_ONE_VAR_CONSTANT")
      return true;
  return false;
}

}  // namespace

std::string_view require_short(const TextFile& text, std::string_view name) {
  if (name.size() <= longest_name) return name;
  text.fail(fmt::format("the name {} is longer than the limit of {} bytes", quote(name), longest_name));
}

void combine_terms(std::vector<Entry>& terms) {
  combine(terms, [](const Entry& term) { return term.index; });
}

void combine_terms(std::vector<QuadraticTerm>& terms) {
  for (QuadraticTerm& term : terms)
    if (term.first > term.second) std::swap(term.first, term.second);
  combine(terms, [](const QuadraticTerm& term) { return std::pair{term.first, term.second}; });
}

int Draft::add_column(std::string_view name) {
  columns_.add(require_short(text_, name));
  has_lower_.push_back(false);
  binary_.push_back(false);
  return model.add_column(0, 0, infinity, ColumnType::continuous);
}

int Draft::add_unused_column(std::string_view name) {
  text_.warn("unused column",
             fmt::format("column {} is in no row and not in the objective; check its spelling", quote(name)));
  return add_column(name);
}

int Draft::require_column(std::string_view name) const {
  const int column = columns_.find(name);
  if (column == NameTable::absent) text_.fail(fmt::format("column {} was never declared", quote(name)));
  return column;
}

void Draft::set_lower(int column, double value) {
  if (as_bound(value) == infinity)
    text_.fail(fmt::format("column {} has a lower bound of +infinity", quote(columns_[column])));
  model.lower[column] = as_bound(value);
  has_lower_[column] = true;
}

void Draft::set_upper(int column, double value) {
  if (as_bound(value) == -infinity)
    text_.fail(fmt::format("column {} has an upper bound of -infinity", quote(columns_[column])));
  model.upper[column] = as_bound(value);
}

void Draft::make_integer(int column) {
  model.type[column] =
      model.type[column] > ColumnType::integer ? ColumnType::semiinteger : ColumnType::integer;
}

void Draft::make_binary(int column) {
  make_integer(column);
  binary_[column] = true;
}

void Draft::make_semicontinuous(int column) {
  model.type[column] = model.is_integer(column) ? ColumnType::semiinteger : ColumnType::semicontinuous;
}

void Draft::add_indicator(Indicator indicator) {
  model.indicators.push_back(indicator);
  indicator_lines_.push_back(text_.line_number());
}

Model Draft::finish() && {
  settle_bounds();
  check_indicators();
  check_sets();
  move_constant_to_offset("Constant");          // Gurobi.
  move_constant_to_offset("ONE_VAR_CONSTANT");  // Pyomo.
  combine_terms(model.quadratic_cost);
  for (QuadraticRow& row : model.quadratic_rows) combine_terms(row.terms);
  std::erase_if(model.quadratic_rows, [](const QuadraticRow& row) { return row.terms.empty(); });
  model.column_names = std::move(columns_).release();
  return std::move(model);
}

void Draft::settle_bounds() {
  for (int j = 0; j < model.column_count(); ++j) {
    if (binary_[j]) {
      model.lower[j] = std::max(model.lower[j], 0.0);
      model.upper[j] = std::min(model.upper[j], 1.0);
    }
    if (model.upper[j] < 0 && !has_lower_[j])
      text_.warn_at(0, "negative upper bound",
                    fmt::format("column {} has the upper bound {} and keeps the default lower bound 0, so no "
                                "value fits; give it a lower bound",
                                quote(columns_[j]), model.upper[j]));
  }
}

void Draft::check_indicators() const {
  std::vector<bool> switched(model.row_count());
  for (std::size_t k = 0; k < model.indicators.size(); ++k) {
    const auto& [row, column, active_value] = model.indicators[k];
    if (!model.is_binary(column))
      text_.fail_at(indicator_lines_[k],
                    fmt::format("the indicator {} is not binary", quote(columns_[column])));
    if (switched[row])
      text_.fail_at(indicator_lines_[k],
                    fmt::format("row {} has two indicators", quote(model.row_names[row])));
    switched[row] = true;
  }
}

void Draft::check_sets() {
  std::erase_if(model.sets, [](const SpecialOrderedSet& set) { return set.weights.empty(); });
  if (model.sets.empty()) return;
  std::vector<int> latest_set(model.column_count(), -1);
  for (int k = 0; k < std::ssize(model.sets); ++k) {
    SpecialOrderedSet& set = model.sets[k];
    if (set.name.empty()) set.name = fmt::format("sos{}", k + 1);
    for (const Entry& member : set.weights)
      if (std::exchange(latest_set[member.index], k) == k)
        text_.fail_at(0,
                      fmt::format("set {} lists {} twice", quote(set.name), quote(columns_[member.index])));
  }
}

/// Left as a cost, a large constant would close the relative gap. The column stays for the sake of solution
/// files.
void Draft::move_constant_to_offset(std::string_view name) {
  const int column = columns_.find(name);
  if (column != NameTable::absent && is_fixed_at_one(model, column))
    model.offset += std::exchange(model.cost[column], 0);
}

}  // namespace dejamip::io
