#include "report.hpp"

#include <CLI/CLI.hpp>

#include "io/io.hpp"
#include "reformulate/blocks/picture.hpp"
#include "solve/decomposing/selector.hpp"

namespace dejamip::cli {

void add_report(CLI::App& command, std::optional<std::string>& file) {
  command.add_option("--report", file, "Write a page with tables and charts here, as HTML")
      ->type_name("FILE");
}

std::string picture_of_blocks(const std::filesystem::path& file) try {
  const Model model = read_model(file);
  if (!model.is_plain()) return "";
  const std::vector<JudgedCandidate> ranked =
      Selector::standard().rank(model, blocks::detect(model, {.deadline = Deadline(2)}), infinity);
  return ranked.empty() || ranked.front().belief < 0.5 ? ""
                                                       : blocks::picture(model, ranked.front().decomposition);
} catch (const InputError&) {
  return "";
}

}  // namespace dejamip::cli
