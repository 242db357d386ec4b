#include "io/lp_keywords.hpp"

#include <array>

#include "io/words.hpp"

namespace dejamip::io {
namespace {

using enum LpSection;

/// A keyword of two words comes before its first word alone.
constexpr auto keywords = std::to_array<LpKeyword>({
    {"subject to", constraints},
    {"subjectto", constraints},
    {"such that", constraints},
    {"s.t.", constraints},
    {"s.t", constraints},
    {"st.", constraints},
    {"st", constraints},
    {"lazy constraints", lazy_constraints},
    {"delayed rows", lazy_constraints},
    {"user cuts", user_cuts},
    {"model cuts", user_cuts},
    {"general constraints", general_constraints},
    {"general constraint", general_constraints},
    {"gencons", general_constraints},
    {"bounds", bounds},
    {"bound", bounds},
    {"generals", generals},
    {"general", generals},
    {"gens", generals},
    {"gen", generals},
    {"integers", generals},
    {"integer", generals},
    {"ints", generals},
    {"int", generals},
    {"binaries", binaries},
    {"binary", binaries},
    {"bins", binaries},
    {"bin", binaries},
    {"semi integers", semiintegers},
    {"semi integer", semiintegers},
    {"s.i.", semiintegers},
    {"semi continuous", semicontinuous},
    {"semicontinuous", semicontinuous},
    {"semis", semicontinuous},
    {"semi", semicontinuous},
    {"s.c.", semicontinuous},
    {"sos1", sets},
    {"sos2", sets},
    {"sos", sets},
    {"end", end},
    {"partial integers", unsupported, "partial integer columns"},
    {"pwlobj", unsupported, "piecewise-linear objectives"},
    {"pwl", unsupported, "piecewise-linear constraints"},
    {"scenario", unsupported, "multiple scenarios"},
});

/// The length of `keyword` at the front of `line`, or 0. A blank in it stands for any blanks or a hyphen.
std::size_t match(std::string_view line, std::string_view keyword) {
  std::size_t length = 0;
  for (const char c : keyword) {
    const std::size_t before = length;
    if (c == ' ')
      while (length < line.size() && (is_blank(line[length]) || line[length] == '-')) ++length;
    else if (length < line.size() && lower_case(line[length]) == c)
      ++length;
    if (length == before) return 0;
  }
  return length == line.size() || is_blank(line[length]) || line[length] == ':' ? length : 0;
}

}  // namespace

std::optional<LpKeyword> find_lp_keyword(std::string_view line) {
  if (line.empty() || lower_case(line.front()) < 'b') return {};
  const char initial = lower_case(line.front());
  if (initial == 'm') {
    const std::string_view word = first_word(line.substr(0, line.find(':')));
    if (const std::optional<bool> sense = means_maximize(word))
      return LpKeyword{word, *sense ? maximize : minimize};
  }
  for (const auto& [text, section, content] : keywords)
    if (text.front() == initial)
      if (const std::size_t length = match(line, text))
        return LpKeyword{line.substr(0, length), section, content};
  return {};
}

}  // namespace dejamip::io
