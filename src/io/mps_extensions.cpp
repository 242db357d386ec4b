#include "io/mps_extensions.hpp"

#include <fmt/format.h>

#include "io/words.hpp"

namespace dejamip::io {

void MpsExtensions::begin_section(MpsSection section, std::string_view argument) {
  end_quadratic_section();
  section_ = section;
  set_is_open_ = false;
  if (section == MpsSection::cone) {
    const std::string_view name = take_word(argument);
    std::string_view kind;
    while (!trim(argument).empty()) kind = take_word(argument);
    const bool rotated = equals_any_case(kind, "RQUAD");
    if (!rotated && !equals_any_case(kind, "QUAD"))
      text_.fail(fmt::format("cones of type {} are not supported, only QUAD and RQUAD", quote(kind)));
    cones_.push_back({std::string(require_short(text_, name)), rotated ? 2 : 1});
  } else if (section >= MpsSection::quadobj && section <= MpsSection::qcmatrix) {
    if (section == MpsSection::qcmatrix && argument.empty()) text_.fail("QCMATRIX needs the name of a row");
    quadratic_row_ = objective;
    if (section >= MpsSection::qsection && !argument.empty() && !matrix_.is_objective(argument))
      quadratic_row_ = matrix_.model_row(argument) < 0 ? ignored : matrix_.model_row(argument);
    if (quadratic_row_ == ignored) return;
    const std::size_t place = quadratic_row_ + 1;
    if (has_quadratic_section_.size() <= place) has_quadratic_section_.resize(place + 1);
    if (has_quadratic_section_[place]) text_.fail("a second quadratic section for the same row");
    has_quadratic_section_[place] = true;
  }
}

/// A set begins with "S1 [SOS] [name] [priority]". Its members are "[name] column weight", "column:weight" or
/// "column" alone. A set or a column may itself be called S1.
void MpsExtensions::read_set_line(Fields fields) {
  const NameTable& columns = draft_.columns();
  std::vector<SpecialOrderedSet>& sets = draft_.model.sets;
  const bool names_set = set_is_open_ && fields.size() >= 3 && fields.size() % 2 == 1 &&
                         fields[0] == sets.back().name && columns.contains(fields[1]);
  const bool names_column = set_is_open_ && columns.contains(fields[0]) &&
                            (fields.size() == 1 || (fields.size() == 2 && parse_number(fields[1])));
  const bool is_type = fields[0].size() == 2 && lower_case(fields[0][0]) == 's' && is_digit(fields[0][1]);
  if (is_type && !names_set && !names_column) {
    const int type = fields[0][1] - '0';
    if (type != 1 && type != 2) text_.fail(fmt::format("sets of type {} are not supported", fields[0]));
    const std::size_t name = fields.size() > 2 && equals_any_case(fields[1], "SOS") ? 2 : 1;
    sets.push_back({std::string(name < fields.size() ? require_short(text_, fields[name]) : ""), type});
    set_is_open_ = true;
    return;
  }
  if (!set_is_open_) text_.fail("expected S1 or S2 to begin a set");
  if (fields.size() > 1) return add_set_members(fields.subspan(fields.size() % 2));

  const std::size_t colon = names_column ? std::string_view::npos : fields[0].rfind(':');
  const double weight = colon == std::string_view::npos ? static_cast<double>(sets.back().weights.size() + 1)
                                                        : require_number(text_, fields[0].substr(colon + 1));
  sets.back().weights.push_back({draft_.require_column(fields[0].substr(0, colon)), weight});
}

void MpsExtensions::add_set_members(Fields pairs) {
  std::vector<Entry> members;
  for (std::size_t k = 0; k < pairs.size(); k += 2)
    members.push_back({draft_.require_column(pairs[k]), require_number(text_, pairs[k + 1])});
  std::ranges::copy(members, std::back_inserter(draft_.model.sets.back().weights));
}

void MpsExtensions::read_indicator(Fields fields) {
  if (fields.size() != 4 || !equals_any_case(fields[0], "IF"))
    text_.fail("expected IF, a row, a binary column and 0 or 1");
  const int row = matrix_.model_row(fields[1]);
  if (row < 0)
    text_.fail(fmt::format("{} is not a constraint, so it can have no indicator", quote(fields[1])));
  const double value = require_number(text_, fields[3]);
  if (value != 0 && value != 1) text_.fail("an indicator's value must be 0 or 1");
  draft_.add_indicator({row, draft_.require_column(fields[2]), value == 1});
}

void MpsExtensions::read_quadratic(Fields fields) {
  if (fields.size() != 3 && fields.size() != 5) text_.fail("expected two columns and a value");
  const auto element = [&](std::size_t k) {
    return Element{draft_.require_column(fields[0]), draft_.require_column(fields[k]),
                   require_finite(text_, require_number(text_, fields[k + 1])), text_.line_number()};
  };
  const Element first = element(1);
  if (fields.size() == 5) elements_.push_back(element(3));
  elements_.push_back(first);
}

void MpsExtensions::read_cone_member(Fields fields) {
  if (fields.size() != 1) text_.fail("expected one column of the cone");
  cones_.back().members.push_back(draft_.require_column(fields[0]));
}

/// True if the section's elements stand for their mirror images too.
bool MpsExtensions::lists_one_triangle() {
  const auto pair = [](const Element& e) {
    return std::pair{std::min(e.row, e.column), std::max(e.row, e.column)};
  };
  std::ranges::sort(elements_, {}, [&](const Element& e) { return std::tuple{pair(e), e.row, e.line}; });
  const auto place = [&](const Element& e) {
    return fmt::format("{} and {}", quote(draft_.columns()[e.row]), quote(draft_.columns()[e.column]));
  };
  bool mirrored = false;
  for (std::size_t k = 1; k < elements_.size(); ++k) {
    const Element &before = elements_[k - 1], &element = elements_[k];
    if (pair(before) != pair(element)) continue;
    if (before.row == element.row)
      text_.fail_at(element.line, fmt::format("the entry for {} is repeated", place(element)));
    if (section_ == MpsSection::quadobj && !both_triangles_allowed_)
      text_.fail_at(std::max(before.line, element.line),
                    fmt::format("QUADOBJ holds one triangle, but {} are listed in both orders; for a whole "
                                "matrix, call the section QMATRIX",
                                place(element)));
    mirrored = true;
  }
  if (mirrored) return false;
  if (section_ == MpsSection::quadobj || section_ == MpsSection::qsection) return true;
  const auto lone = std::ranges::find_if(elements_, [](const Element& e) { return e.row != e.column; });
  if (lone != elements_.end())
    text_.warn_at(
        lone->line, "one triangle",
        fmt::format("the section holds a whole matrix, so the entry for {} is not mirrored", place(*lone)));
  return false;
}

/// The section means x'Qx / 2, except that QCMATRIX has no factor.
void MpsExtensions::end_quadratic_section() {
  if (elements_.empty()) return;
  const double factor = section_ == MpsSection::qcmatrix ? 1 : 0.5;
  const double off_diagonal_factor = lists_one_triangle() ? 2 * factor : factor;
  std::vector<QuadraticTerm> terms;
  for (const Element& e : std::exchange(elements_, {}))
    terms.push_back({e.row, e.column, e.value * (e.row == e.column ? factor : off_diagonal_factor)});
  if (quadratic_row_ == objective)
    draft_.model.quadratic_cost = std::move(terms);
  else if (quadratic_row_ != ignored)
    draft_.model.quadratic_rows.push_back({quadratic_row_, std::move(terms)});
}

void MpsExtensions::finish() {
  Model& model = draft_.model;
  for (const auto& [name, heads, members] : cones_) {
    if (std::ssize(members) < heads)
      text_.fail_at(0, fmt::format("cone {} has too few members", quote(name)));
    std::vector<QuadraticTerm> terms{{members[0], members[heads - 1], -static_cast<double>(heads)}};
    for (int k = 0; k < std::ssize(members); ++k) {
      if (k < heads)
        model.lower[members[k]] = std::max(model.lower[members[k]], 0.0);
      else
        terms.push_back({members[k], members[k], 1});
    }
    model.quadratic_rows.push_back({model.add_row(-infinity, {}, 0, name), std::move(terms)});
  }
}

}  // namespace dejamip::io
