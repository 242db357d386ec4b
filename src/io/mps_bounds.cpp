#include "io/mps_bounds.hpp"

#include <fmt/format.h>

#include <array>

#include "io/words.hpp"

namespace dejamip::io {

using enum MpsBound::Type;

MpsBound MpsBounds::parse(Fields fields) const {
  static constexpr auto types =
      std::to_array<std::string_view>({"UP", "LO", "FX", "LI", "UI", "SC", "SI", "FR", "MI", "PL", "BV"});
  const auto found = std::ranges::find_if(types, [&](auto type) { return equals_any_case(fields[0], type); });
  if (equals_any_case(fields[0], "PI")) text_.fail("partial integer columns are not supported");
  if (found == types.end()) text_.fail(fmt::format("{} is not a bound type", quote(fields[0])));

  MpsBound bound{static_cast<MpsBound::Type>(found - types.begin())};
  const bool needs_value = bound.type <= ui;
  if (fields.size() < (needs_value ? 3 : 2) || fields.size() > 4)
    text_.fail("expected a bound's type, set, column and value");
  const NameTable& columns = draft_.columns();
  bool has_value = fields.size() == 4;
  if (fields.size() == 3) {  // Either the set or the value is left out.
    has_value = columns.contains(fields[1]) && (needs_value || !columns.contains(fields[2]));
    if (needs_value && !has_value && columns.contains(fields[2]))
      text_.fail(fmt::format("the {} bound of {} has no value", *found, quote(fields[2])));
    has_value = has_value || needs_value;
  }
  const std::size_t column = fields.size() - (has_value ? 2 : 1);
  if (column == 2) bound.set = fields[1];
  bound.column = fields[column];
  if (has_value) bound.value = require_number(text_, fields.back());
  return bound;
}

void MpsBounds::apply(const MpsBound& bound) {
  int column = draft_.columns().find(bound.column);
  if (column == NameTable::absent) column = draft_.add_unused_column(bound.column);
  bounded_.resize(draft_.model.column_count());
  integer_by_marker_with_sc_.resize(bounded_.size());
  bounded_[column] = true;
  if (bound.type == sc && draft_.model.type[column] == ColumnType::integer)
    integer_by_marker_with_sc_[column] = true;
  if (bound.type == li || bound.type == ui || bound.type == si) {
    draft_.make_integer(column);
    integer_by_marker_with_sc_[column] = false;
  }

  switch (bound.type) {
    case up:
    case ui: draft_.set_upper(column, bound.value); break;
    case lo:
    case li: set_lower(column, bound.value); break;
    case fx:
      draft_.set_lower(column, bound.value);
      draft_.set_upper(column, bound.value);
      break;
    case sc:
    case si:
      draft_.make_semicontinuous(column);
      if (as_bound(bound.value) < infinity) draft_.set_upper(column, bound.value);
      break;
    case fr:
      draft_.set_lower(column, -infinity);
      draft_.set_upper(column, infinity);
      break;
    case mi: draft_.set_lower(column, -infinity); break;
    case pl: draft_.set_upper(column, infinity); break;
    case bv: draft_.make_binary(column); break;
  }
}

/// CPLEX and Gurobi write a semi-integer column as SC between markers, while HiGHS lets SC override the
/// markers. A fractional threshold after the SC line is the only sign of the second meaning.
void MpsBounds::set_lower(int column, double value) {
  draft_.set_lower(column, value);
  if (!integer_by_marker_with_sc_[column] || value == std::floor(value)) return;
  draft_.model.type[column] = ColumnType::semicontinuous;
  text_.warn("marked SC column",
             fmt::format("column {} has integer markers, an SC bound and a fractional threshold: read as "
                         "semi-continuous; write SI for a semi-integer column",
                         quote(draft_.columns()[column])));
}

void MpsBounds::finish() {
  bounded_.resize(draft_.model.column_count());
  for (int j = 0; j < draft_.model.column_count(); ++j) {
    if (bounded_[j] || !draft_.model.is_integer(j)) continue;
    draft_.make_binary(j);
    text_.warn_at(0, "marked column without bounds",
                  fmt::format("integer column {} has no bounds: read as binary; a PL bound makes it general",
                              quote(draft_.columns()[j])));
  }
}

}  // namespace dejamip::io
