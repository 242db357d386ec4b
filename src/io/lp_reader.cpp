#include <fmt/format.h>

#include <array>

#include "io/formats.hpp"
#include "io/lp_expression.hpp"
#include "io/words.hpp"

namespace dejamip::io {
namespace {

Comparison mirrored(Comparison comparison) {
  using enum Comparison;
  return comparison == at_most ? at_least : comparison == at_least ? at_most : equal;
}

struct Sides {
  double lower = -infinity, upper = infinity;

  void restrict(Comparison comparison, double value) {
    if (comparison != Comparison::at_most) lower = value;
    if (comparison != Comparison::at_least) upper = value;
  }
};

/// lp_solve's own language has the same file ending, but C comments, "max:" and semicolons.
bool is_lp_solve_dialect(std::string_view head) {
  head = trim_front(head);
  if (head.starts_with("/*") || head.starts_with("//")) return head.find(';') != head.npos;
  const std::size_t colon = head.find(':');
  return colon != head.npos && means_maximize(trim(head.substr(0, colon))).has_value() &&
         (head.find(";\n") != head.npos || head.find(";\r") != head.npos || trim(head).ends_with(';'));
}

/// Gives the rows without a label the name c1, c2, ... by position, avoiding the labels in use.
void name_unlabelled_rows(std::vector<std::string>& names) {
  if (std::ranges::none_of(names, &std::string::empty)) return;
  NameTable labels;
  for (const std::string& name : names)
    if (!name.empty() && !labels.contains(name)) labels.add(name);
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!names[i].empty()) continue;
    names[i] = fmt::format("c{}", i + 1);
    while (labels.contains(names[i])) names[i] += '_';
  }
}

class LpReader {
 public:
  explicit LpReader(TextFile& text) : text_(text) {}

  Model read() && {
    if (is_lp_solve_dialect(text_.head()))
      text_.fail_at(1, "this is lp_solve's LP dialect, not CPLEX LP; convert it with lp_solve -parse -wfmps");
    if (!scanner_.at_section_end()) scanner_.expected("Minimize or Maximize");
    LpSection section = scanner_.take_section();
    if (section == LpSection::minimize || section == LpSection::maximize) {
      draft_.model.maximize = section == LpSection::maximize;
      read_objective();
      section = scanner_.take_section();
    } else if (section != LpSection::constraints) {
      text_.fail("an LP file begins with Minimize or Maximize");
    }
    for (; section != LpSection::end; section = scanner_.take_section()) {
      if (section == LpSection::none) text_.fail("the file ends without End: it was cut off");
      if (section <= LpSection::maximize)
        text_.fail("a second objective: multiple objectives are not supported");
      while (!scanner_.at_section_end()) read_statement(section);
    }
    if (scanner_.peek() != '\0') {
      if (std::ranges::any_of(std::array{"end", "End", "END"},
                              [&](auto name) { return draft_.columns().contains(name); }))
        text_.fail("there is more text after End, which is also a column's name; indent the column");
      text_.warn("after end", "the text after End is ignored");
      text_.skip_rest();
    }

    draft_.model.name = scanner_.model_name();
    name_unlabelled_rows(draft_.model.row_names);
    return std::move(draft_).finish();
  }

 private:
  void read_objective() {
    if (!scanner_.at_section_end()) scanner_.take_label();
    const Expression& sum = expressions_.read_sum();
    if (!scanner_.at_section_end()) scanner_.expected("+, - or Subject To");
    if (sum.has_undivided_bracket)
      text_.warn_at(0, "bracket", "the objective's bracket is not followed by / 2, so it is not halved");
    for (const auto& [column, value] : sum.linear) draft_.model.cost[column] += value;
    draft_.model.quadratic_cost = sum.quadratic;
    draft_.model.offset = sum.constant;
  }

  void read_statement(LpSection section) {
    switch (section) {
      case LpSection::bounds: return read_bound();
      case LpSection::generals: return draft_.make_integer(expressions_.read_column(false));
      case LpSection::binaries: return draft_.make_binary(expressions_.read_column(false));
      case LpSection::semicontinuous: return read_semicontinuous(false);
      case LpSection::semiintegers: return read_semicontinuous(true);
      case LpSection::sets: return read_set_item();
      case LpSection::general_constraints: return read_general_constraint();
      default: return read_row(section == LpSection::user_cuts);
    }
  }

  /// Of Gurobi's general constraints, only indicators are rows.
  void read_general_constraint() {
    const std::int64_t line = text_.line_number();
    const std::size_t indicators = draft_.model.indicators.size();
    const auto refuse = [&] {
      text_.fail_at(line, "general constraints (MIN, MAX, ABS, AND, OR, PWL, functions) are not supported");
    };
    try {
      read_row(false);
    } catch (const InputError&) {
      refuse();
    }
    if (draft_.model.indicators.size() == indicators) refuse();
  }

  void read_row(bool is_user_cut) {
    std::string name(scanner_.take_label());
    Sides sides;
    Expression* sum = read_relation(name, sides);
    if (sum == nullptr) return;
    if (!scanner_.at_line_end() && (scanner_.take("<->") || scanner_.take("<-")))
      text_.fail("indicators with <-> or <- are not supported, only those with ->");
    if (scanner_.take("->")) {
      const bool is_condition = sum->linear.size() == 1 && sum->linear[0].value == 1 &&
                                sum->quadratic.empty() && sides.lower == sides.upper &&
                                (sides.lower == 0 || sides.lower == 1);
      if (!is_condition) text_.fail("an indicator's condition is a binary column = 0 or = 1");
      if (!is_user_cut)
        draft_.add_indicator({draft_.model.row_count(), sum->linear[0].index, sides.lower == 1});
      sum = read_relation(name, sides);
      if (sum == nullptr) text_.fail("an indicator cannot switch a special ordered set");
    }
    if (is_user_cut) return;

    combine_terms(sum->linear);
    const int row = draft_.model.add_row(sides.lower, sum->linear, sides.upper);
    draft_.model.row_names.push_back(std::move(name));
    if (!sum->quadratic.empty()) draft_.model.quadratic_rows.push_back({row, sum->quadratic});
  }

  /// Reads "[value <=] sum [<= value]", and moves the sum's constant to `sides`.
  /// Xpress writes a set as "weighted sum = S1": then the set is added, and the result is null.
  Expression* read_relation(const std::string& name, Sides& sides) {
    sides = {};
    const std::optional<LeadingSide> leading = scanner_.take_leading_side();
    if (leading)
      if (const std::optional<double> value = scanner_.take_last_value()) {  // A row without columns.
        sides.restrict(leading->comparison, *value - require_finite(text_, leading->value));
        return checked(sides, no_terms_);
      }
    Expression& sum = expressions_.read_sum();
    const std::optional<Comparison> comparison = scanner_.take_comparison();
    if (!comparison && !leading) scanner_.expected("+, -, <=, >= or =");
    if (leading) sides.restrict(mirrored(leading->comparison), leading->value - sum.constant);
    if (!comparison) return checked(sides, sum);
    if (leading) require_same_direction(*leading, *comparison);

    for (const int type : {1, 2})
      if (comparison == Comparison::equal && scanner_.take_keyword(type == 1 ? "S1" : "S2")) {
        draft_.model.sets.push_back({name, type, sum.linear});
        return nullptr;
      }
    const std::optional<double> value = scanner_.take_value();
    if (!value) scanner_.expected("a number as the right-hand side");
    if (!scanner_.at_line_end() && !scanner_.at_arrow() && !scanner_.at_label())
      scanner_.expected("the end of the line after the right-hand side, which is a single number");
    sides.restrict(*comparison, *value - sum.constant);
    return checked(sides, sum);
  }

  Expression* checked(const Sides& sides, Expression& sum) const {
    if (sides.lower == infinity || sides.upper == -infinity)
      text_.fail("the row cannot reach its infinite side");
    return &sum;
  }

  void require_same_direction(const LeadingSide& leading, Comparison comparison) const {
    if (leading.comparison != comparison || comparison == Comparison::equal)
      text_.fail("two comparisons in one statement must both be <= or both be >=");
  }

  double require_value() {
    const std::optional<double> value = scanner_.take_value();
    if (!value) scanner_.expected("a number");
    return *value;
  }

  void set_bound(int column, Comparison comparison, double value) {
    if (comparison != Comparison::at_most) draft_.set_lower(column, value);
    if (comparison != Comparison::at_least) draft_.set_upper(column, value);
  }

  /// Reads "[value <=] column [<= value]" or "column free".
  void read_bound() {
    const std::optional<LeadingSide> leading = scanner_.take_leading_side();
    const int column = expressions_.read_column(false);
    if (leading) set_bound(column, mirrored(leading->comparison), leading->value);
    if (!leading && scanner_.take_keyword("free")) {
      draft_.set_lower(column, -infinity);
      draft_.set_upper(column, infinity);
    } else if (const std::optional<Comparison> comparison = scanner_.take_comparison()) {
      if (leading) require_same_direction(*leading, *comparison);
      set_bound(column, *comparison, require_value());
    } else if (!leading) {
      scanner_.expected("<=, >=, = or free");
    }
  }

  /// Xpress gives the threshold here, as in "x >= 2".
  void read_semicontinuous(bool integer) {
    const int column = expressions_.read_column(false);
    draft_.make_semicontinuous(column);
    if (integer) draft_.make_integer(column);
    if (const std::optional<Comparison> comparison = scanner_.take_comparison())
      set_bound(column, *comparison, require_value());
  }

  /// Reads a set's head, "[name:] S1::", or one of its members, "column:weight".
  void read_set_item() {
    std::vector<SpecialOrderedSet>& sets = draft_.model.sets;
    std::optional<int> type = scanner_.take_set_type();
    std::string name;
    if (!type) {
      name = scanner_.take_label();
      if (name.empty()) scanner_.expected("S1::, S2:: or column:weight");
      type = scanner_.take_set_type();
    }
    if (type) {
      sets.push_back({std::move(name), *type});
      return;
    }
    if (sets.empty()) scanner_.expected("S1:: or S2::");
    sets.back().weights.push_back({expressions_.column(name, false), require_value()});
  }

  TextFile& text_;
  Draft draft_{text_};
  LpScanner scanner_{text_, draft_.columns()};
  LpExpressionReader expressions_{text_, scanner_, draft_};
  Expression no_terms_;
};

}  // namespace

Model read_lp(TextFile& text) { return LpReader(text).read(); }

}  // namespace dejamip::io
