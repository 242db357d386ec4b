#include "io/mps_matrix.hpp"

#include <fmt/format.h>

#include "io/words.hpp"

namespace dejamip::io {

void MpsMatrix::read_row(Fields fields, bool is_user_cut) {
  const char type = lower_case(fields[0][0]);
  const bool has_level = fields[0].size() == 2 && is_digit(fields[0][1]);  // Gurobi's lazy rows, as in L2.
  if ((fields[0].size() > 1 && !has_level) || std::string_view("nelg").find(type) == std::string_view::npos)
    text_.fail(fmt::format("{} is not a row type: expected N, E, L or G", quote(fields[0])));
  if (type == 'n' && fields.size() == 6) text_.fail("multiple objectives are not supported");
  if (fields.size() != 2) text_.fail("expected a row's type and its name");
  if (has_row(fields[1])) text_.fail(fmt::format("row {} is declared twice", quote(fields[1])));

  const int row = names_.add(require_short(text_, fields[1]));
  if (type != 'n' && !is_user_cut) {
    rows_.push_back({type, model_rows_++});
    return;
  }
  if (!is_user_cut && first_n_row_ == NameTable::absent) first_n_row_ = row;
  rows_.push_back({is_user_cut ? 'u' : 'n', ~static_cast<int>(spare_rows_.size())});
  spare_rows_.emplace_back();
}

int MpsMatrix::require_row(std::string_view name) const {
  const int row = names_.find(name);
  if (row == NameTable::absent) text_.fail(fmt::format("row {} was never declared in ROWS", quote(name)));
  return row;
}

void MpsMatrix::check_pairs(Fields pairs) {
  if (pairs.empty() || pairs.size() % 2 != 0) text_.fail("expected a name, then pairs of a row and a value");
  pairs_.clear();
  for (std::size_t k = 0; k < pairs.size(); k += 2)
    pairs_.push_back({require_row(pairs[k]), require_number(text_, pairs[k + 1])});
}

bool MpsMatrix::read_entries(Fields fields) {
  check_pairs(fields.subspan(1));
  const bool is_new = column_ < 0 || draft_.columns()[column_] != fields[0];
  if (is_new && draft_.columns().contains(fields[0]))
    text_.fail(fmt::format("column {} appears in two places; put its entries together, or rename one",
                           quote(fields[0])));
  for (const auto& [row, value] : pairs_)
    if (require_finite(text_, value); !is_new && rows_[row].last_column == column_)
      text_.fail(fmt::format("column {} has two entries in row {}; keep one, or add them up",
                             quote(fields[0]), quote(names_[row])));

  if (is_new) {
    column_ = draft_.add_column(fields[0]);
    while (columns_.size() < column_) {
      columns_.append(column_entries_);
      column_entries_.clear();
    }
  }
  for (const auto& [position, value] : pairs_) {
    Row& row = rows_[position];
    if (std::exchange(row.last_column, column_) == column_)
      text_.fail(fmt::format("the line has two entries in row {}", quote(names_[position])));
    if (value == 0) continue;
    if (row.index >= 0)
      column_entries_.push_back({row.index, value});
    else
      spare_rows_[~row.index].push_back({column_, value});
  }
  return is_new;
}

void MpsMatrix::read_row_values(Fields pairs, double Row::* field, std::string_view what) {
  check_pairs(pairs);
  for (const auto& [row, value] : pairs_) {
    double& slot = rows_[row].*field;
    if (!std::isnan(slot) && slot != as_bound(value))
      text_.fail(fmt::format("row {} has a second, different {}", quote(names_[row]), what));
    slot = as_bound(value);
  }
}

void MpsMatrix::name_objective(std::string_view name) {
  objective_name_ = require_short(text_, name);
  objective_name_line_ = text_.line_number();
}

int MpsMatrix::objective() const {
  if (objective_name_.empty()) return first_n_row_;
  const int row = names_.find(objective_name_);
  if (row == NameTable::absent || rows_[row].type != 'n')
    text_.fail_at(objective_name_line_, fmt::format("OBJNAME {} is not an N row", quote(objective_name_)));
  return row;
}

bool MpsMatrix::is_objective(std::string_view name) const { return require_row(name) == objective(); }

void MpsMatrix::take_objective() {
  const int position = objective();
  if (position == NameTable::absent) return;
  const Row& row = rows_[position];
  for (const auto& [column, value] : spare_rows_[~row.index]) draft_.model.cost[column] = value;
  if (std::isinf(row.rhs)) text_.fail_at(0, "the objective's constant is infinite");
  if (!std::isnan(row.rhs)) draft_.model.offset -= row.rhs;
}

void MpsMatrix::add_sides(const Row& row, std::string_view name) {
  const double rhs = std::isnan(row.rhs) ? 0 : row.rhs;
  double lower = row.type == 'l' ? -infinity : rhs;
  double upper = row.type == 'g' ? infinity : rhs;
  if (lower == infinity || upper == -infinity)
    text_.fail_at(0, fmt::format("row {} cannot reach its right-hand side of {}", quote(name), rhs));
  if (!std::isnan(row.range) && std::isfinite(rhs)) {
    if (row.type == 'l' || (row.type == 'e' && row.range < 0))
      lower = rhs - std::abs(row.range);
    else
      upper = rhs + std::abs(row.range);
  }
  draft_.model.row_lower.push_back(lower);
  draft_.model.row_upper.push_back(upper);
}

void MpsMatrix::finish() && {
  take_objective();
  std::vector<std::string> names = std::move(names_).release();
  for (int i = 0; i < std::ssize(rows_); ++i) {
    const Row& row = rows_[i];
    if (row.index >= 0) {
      add_sides(row, names[i]);
      if (row.index != i) names[row.index] = std::move(names[i]);
    } else if (row.type == 'n' && !std::isnan(row.range)) {
      text_.warn_at(0, "range", fmt::format("the range on the N row {} is ignored", quote(names[i])));
    } else if (row.type == 'n' && i != first_n_row_ && objective_name_.empty()) {
      text_.warn_at(0, "spare row",
                    fmt::format("the first N row is the objective, and {} is ignored", quote(names[i])));
    }
  }
  names.resize(model_rows_);
  draft_.model.row_names = std::move(names);
  columns_.append(column_entries_);
  draft_.model.rows = std::exchange(columns_, {}).transposed(model_rows_);
}

}  // namespace dejamip::io
