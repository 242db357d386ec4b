#include <fmt/format.h>

#include <map>

#include "io/formats.hpp"
#include "io/mps_bounds.hpp"
#include "io/mps_extensions.hpp"
#include "io/mps_matrix.hpp"
#include "io/words.hpp"

namespace dejamip::io {
namespace {

/// Walks through an MPS file, tells headers from data, and hands each data line to its section.
class MpsReader {
 public:
  explicit MpsReader(TextFile& text) : text_(text) {}

  Model read() && {
    std::string_view line;
    while (text_.next(line) && read_line(line)) {
    }
    if (section_ != MpsSection::end) text_.fail("the file ends without ENDATA: it was cut off");
    if (!has_rows_) text_.fail_at(0, "the file has no ROWS section");
    text_.skip_rest();

    if (!maximize_ && maximize_in_comment_)
      text_.warn_at(0, "sense",
                    "maximizing, as the *SENSE comment says; other solvers ignore it and minimize");
    draft_.model.maximize = maximize_.value_or(maximize_in_comment_);
    std::move(matrix_).finish();
    bounds_.finish();
    extensions_.finish();
    return std::move(draft_).finish();
  }

 private:
  /// Returns false once the rest of the file is of no interest.
  bool read_line(std::string_view line) {
    split_free(line, fields_);
    if (fields_.empty()) return true;
    if (line.front() == '*' || fields_[0] == "*" || (fields_[0] == "$" && section_ != MpsSection::columns)) {
      read_comment(trim(line));
      return true;
    }
    const MpsKeyword* keyword = header(line);
    if (section_ == MpsSection::end && !continues_after_end(keyword)) return false;
    if (keyword != nullptr)
      begin_section(*keyword, trim(trim_front(line).substr(fields_[0].size())));
    else
      read_data(line);
    return true;
  }

  void read_comment(std::string_view comment) {
    if (has_rows_) return;
    comment = trim(comment.substr(1));
    if (equals_any_case(comment.substr(0, 6), "SENSE:"))  // PuLP.
      maximize_in_comment_ = means_maximize(trim(comment.substr(6))).value_or(false);
    if (comment.ends_with("Pyomo MPS Writer")) extensions_.allow_both_triangles();
  }

  /// Headers normally start in the first column and data does not, but either may be typed the other way, and
  /// rows and columns may be called RHS or NAME. So the number of words decides.
  [[nodiscard]] const MpsKeyword* header(std::string_view line) const {
    const bool indented = is_blank(line.front());
    const bool in_preamble = !has_rows_ || section_ == MpsSection::end;
    if (indented && fields_.size() > 2 && !in_preamble) return nullptr;
    const MpsKeyword* keyword = find_mps_keyword(fields_[0]);
    if (keyword == nullptr) return nullptr;
    if (indented && awaits_argument_ && section_ == MpsSection::objective_name) return nullptr;
    if (in_preamble) return keyword;
    if (indented) return draft_.columns().contains(fields_[0]) || fields_.size() > 1 ? nullptr : keyword;
    const bool is_data =
        fields_.size() > 2 && keyword->section < MpsSection::qsection && !is_comment(fields_[1]);
    return is_data ? nullptr : keyword;
  }

  /// Old quadratic files put their whole matrix after ENDATA, under a second NAME.
  bool continues_after_end(const MpsKeyword* keyword) {
    extensions_.allow_both_triangles();
    if (keyword != nullptr && keyword->section == MpsSection::name) return true;
    if (keyword != nullptr && keyword->section >= MpsSection::quadobj &&
        keyword->section <= MpsSection::qcmatrix)
      return true;
    text_.warn("after end", "the text after ENDATA is ignored");
    return false;
  }

  void begin_section(const MpsKeyword& keyword, std::string_view argument) {
    if (keyword.section == MpsSection::unsupported)
      text_.fail(fmt::format("{} ({}) are not supported", keyword.content, keyword.word));
    if (awaits_argument_ && section_ == MpsSection::sense)
      text_.fail("OBJSENSE must be followed by MAX or MIN");
    if (section_ == MpsSection::end && keyword.section == MpsSection::name) return;
    extensions_.begin_section(keyword.section, argument);
    section_ = keyword.section;
    has_rows_ = has_rows_ || section_ == MpsSection::rows;
    awaits_argument_ = section_ == MpsSection::sense || section_ == MpsSection::objective_name;
    if (section_ == MpsSection::name) draft_.model.name = require_short(text_, argument);
    if (awaits_argument_ && !argument.empty()) read_argument(argument);
  }

  void read_argument(std::string_view argument) {
    awaits_argument_ = false;
    if (section_ == MpsSection::objective_name) return matrix_.name_objective(argument);
    const std::optional<bool> maximize = means_maximize(first_word(argument));
    if (!maximize) text_.fail(fmt::format("{} is not a sense: expected MAX or MIN", quote(argument)));
    if (maximize_ && maximize_ != maximize) text_.fail("OBJSENSE says both MAX and MIN");
    maximize_ = maximize;
  }

  /// Reads the line in the layout that last worked, and failing that in the other.
  void read_data(std::string_view line) {
    if (awaits_argument_) return read_argument(trim(line));
    if (section_ < MpsSection::rows ||
        (fields_.size() == 1 && !is_blank(line.front()) && !draft_.columns().contains(fields_[0])))
      text_.fail(fmt::format("{} is not a section of an MPS file", quote(fields_[0])));
    const bool fixed_first = names_have_blanks_ && split_fixed(line, fixed_fields_);
    try {
      read_fields(fixed_first ? fixed_fields_ : fields_);
    } catch (const InputError& first_error) {
      if (!split_fixed(line, fixed_fields_) || fixed_fields_ == fields_) throw;
      try {
        read_fields(fixed_first ? fields_ : fixed_fields_);
      } catch (const InputError&) {
        throw InputError(first_error);
      }
      names_have_blanks_ = true;
    }
  }

  [[nodiscard]] bool is_comment(std::string_view field) const {
    return (field.front() == '$' || field.front() == '*') && !matrix_.has_row(field) &&
           !draft_.columns().contains(field);
  }

  void read_fields(Fields fields) {
    for (std::size_t k = 2; k < fields.size(); ++k)
      if (is_comment(fields[k])) fields = fields.first(k);
    switch (section_) {
      case MpsSection::rows: return matrix_.read_row(fields, false);
      case MpsSection::user_cuts: return matrix_.read_row(fields, true);
      case MpsSection::columns: return read_column_line(fields);
      case MpsSection::rhs:
      case MpsSection::ranges: return read_row_values(fields);
      case MpsSection::bounds:
        if (const MpsBound bound = bounds_.parse(fields); is_first_set(bound.set)) bounds_.apply(bound);
        return;
      case MpsSection::sets: return extensions_.read_set_line(fields);
      case MpsSection::indicators: return extensions_.read_indicator(fields);
      case MpsSection::cone: return extensions_.read_cone_member(fields);
      default: return extensions_.read_quadratic(fields);
    }
  }

  void read_column_line(Fields fields) {
    if (fields.size() >= 2 && !is_digit(fields.back().back()) && read_marker(fields)) return;
    if (!matrix_.read_entries(fields)) return;
    const int column = draft_.model.column_count() - 1;
    if (in_integer_markers_) draft_.make_integer(column);
    if (in_set_markers_) {
      std::vector<Entry>& weights = draft_.model.sets.back().weights;
      weights.push_back({column, static_cast<double>(weights.size() + 1)});
    }
  }

  /// Reads "[S1] name 'MARKER' 'KIND'", with any quotes or none. False if the line is no marker.
  bool read_marker(Fields fields) {
    const auto is = [](std::string_view field, std::string_view word) {
      if (field.size() > 2 && (field.front() == '\'' || field.front() == '"'))
        field = field.substr(1, field.size() - 2);
      return equals_any_case(field, word);
    };
    const std::string_view kind = fields.back();
    if (!is(fields[fields.size() - 2], "MARKER") || parse_number(kind)) return false;
    if (is(kind, "INTORG") || is(kind, "INTEND")) {
      in_integer_markers_ = is(kind, "INTORG");
    } else if (is(kind, "SOSORG") || is(kind, "SETORG")) {
      const int type = fields.size() == 4 && is(fields[0], "S2") ? 2 : 1;
      draft_.model.sets.push_back({std::string(fields.size() > 2 ? fields[fields.size() - 3] : ""), type});
      in_set_markers_ = true;
    } else if (is(kind, "SOSEND") || is(kind, "SETEND")) {
      in_set_markers_ = false;
    } else {
      text_.fail(fmt::format("{} is not a known marker: expected 'INTORG' or 'INTEND'", kind.substr(0, 20)));
    }
    return true;
  }

  /// Reads "[set] row value [row value]".
  void read_row_values(Fields fields) {
    const bool has_set = fields.size() % 2 == 1;
    const Fields pairs = fields.subspan(has_set ? 1 : 0);
    if (fields.size() == 2 && !matrix_.has_row(fields[0]) && matrix_.has_row(fields[1]))
      text_.fail(fmt::format("row {} has no value", quote(fields[1])));
    matrix_.check_pairs(pairs);
    if (has_set && !is_first_set(fields[0])) return;
    if (section_ == MpsSection::rhs)
      matrix_.read_rhs(pairs);
    else
      matrix_.read_ranges(pairs);
  }

  /// A file may hold several right-hand sides, ranges or sets of bounds, of which the first counts.
  bool is_first_set(std::string_view name) {
    std::string& first = first_set_[section_];
    if (first.empty()) first = name;
    if (name.empty() || name == first) return true;
    text_.warn("set after " + first,
               fmt::format("only the section's first set, {}, is used: this line of {} is ignored",
                           quote(first), quote(name)));
    return false;
  }

  TextFile& text_;
  Draft draft_{text_};
  MpsMatrix matrix_{text_, draft_};
  MpsBounds bounds_{text_, draft_};
  MpsExtensions extensions_{text_, draft_, matrix_};
  std::vector<std::string_view> fields_, fixed_fields_;
  MpsSection section_ = MpsSection::none;
  std::map<MpsSection, std::string> first_set_;
  std::optional<bool> maximize_;
  bool maximize_in_comment_ = false, awaits_argument_ = false, has_rows_ = false;
  bool names_have_blanks_ = false, in_integer_markers_ = false, in_set_markers_ = false;
};

}  // namespace

Model read_mps(TextFile& text) { return MpsReader(text).read(); }

}  // namespace dejamip::io
