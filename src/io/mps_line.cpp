#include "io/mps_line.hpp"

#include <array>

#include "io/words.hpp"

namespace dejamip::io {

const MpsKeyword* find_mps_keyword(std::string_view word) {
  using enum MpsSection;
  static constexpr auto keywords = std::to_array<MpsKeyword>({
      {"NAME", name},
      {"OBJSENSE", sense},
      {"OBJSENS", sense},
      {"OBJSENCE", sense},
      {"OBJNAME", objective_name},
      {"ROWS", rows},
      {"LAZYCONS", rows},
      {"DELAYEDROWS", rows},
      {"USERCUTS", user_cuts},
      {"MODELCUTS", user_cuts},
      {"COLUMNS", columns},
      {"RHS", rhs},
      {"RANGES", ranges},
      {"BOUNDS", bounds},
      {"SOS", sets},
      {"SETS", sets},
      {"INDICATORS", indicators},
      {"QUADOBJ", quadobj},
      {"QMATRIX", qmatrix},
      {"QSECTION", qsection},
      {"QCMATRIX", qcmatrix},
      {"CSECTION", cone},
      {"ENDATA", end},
      {"GENCONS", unsupported, "general constraints"},
      {"PWLOBJ", unsupported, "piecewise-linear objectives"},
      {"PWLNAM", unsupported, "piecewise-linear constraints"},
      {"PWLCON", unsupported, "piecewise-linear constraints"},
      {"PWL", unsupported, "piecewise-linear constraints"},
      {"SCENARIOS", unsupported, "multiple scenarios"},
      {"SLPDATA", unsupported, "nonlinear formulas"},
      {"REFROW", unsupported, "reference rows for special ordered sets"},
  });
  const auto found =
      std::ranges::find_if(keywords, [&](const MpsKeyword& k) { return equals_any_case(word, k.word); });
  return found == keywords.end() ? nullptr : &*found;
}

void split_free(std::string_view line, std::vector<std::string_view>& fields) {
  fields.clear();
  for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) fields.push_back(word);
}

bool split_fixed(std::string_view line, std::vector<std::string_view>& fields) {
  // Each field's first and past-the-last column. Columns 73 to 80 may hold a card's sequence number.
  static constexpr std::array<std::pair<std::size_t, std::size_t>, 7> layout{
      {{1, 3}, {4, 12}, {14, 22}, {24, 36}, {39, 47}, {49, 61}, {72, 72}}};
  const auto text = [&](std::size_t from, std::size_t to) {
    return trim(line.substr(std::min(from, line.size()), to - from));
  };
  if (line.find('\t') != line.npos) return false;
  fields.clear();
  std::size_t gap = 0;
  for (const auto& [from, to] : layout) {
    if (!text(gap, from).empty()) return false;
    if (const std::string_view field = text(from, to); !field.empty()) fields.push_back(field);
    gap = to;
  }
  return !fields.empty();
}

}  // namespace dejamip::io
