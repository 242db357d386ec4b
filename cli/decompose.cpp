#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "commands.hpp"
#include "files/files.hpp"
#include "io/io.hpp"
#include "options.hpp"
#include "output.hpp"
#include "reformulate/blocks/arrangement.hpp"
#include "reformulate/blocks/dantzig_wolfe.hpp"
#include "reformulate/blocks/picture.hpp"
#include "solve/decomposing/selector.hpp"

namespace dejamip::cli {
namespace {

struct Arguments {
  std::string model;
  std::optional<std::string> given, output, picture;
  int candidate = 1;
  bool json = false;
};

std::vector<blocks::Candidate> candidates_of(const Model& model, const Arguments& arguments) {
  if (!arguments.given) return blocks::detect(model);
  const Decomposition given = blocks::finished(model, read_decomposition(model, *arguments.given));
  if (given.blocks == 0) return {};
  return {{blocks::Detector::row_classes, "as given", given, blocks::Outline(model, given).score()}};
}

Json describe(const Model& model, const JudgedCandidate& candidate) {
  const blocks::Outline outline(model, candidate.decomposition);
  return {{"rule", candidate.rule},
          {"blocks", candidate.decomposition.blocks},
          {"distinct_blocks", blocks::reformulate(model, candidate.decomposition).groups.size()},
          {"master_rows", outline.master_rows},
          {"master_columns", outline.master_columns},
          {"linking_columns", outline.linking_columns},
          {"score", candidate.score},
          {"probability", candidate.belief}};
}

void print_table(const Json& candidates) {
  if (candidates.empty()) return fmt::print("No blocks were found.\n");
  fmt::print("    blocks  distinct  master rows  linking columns  score  wins  found by\n");
  for (int rank = 1; const Json& each : candidates)
    fmt::print("{} {:8} {:9} {:12} {:16} {:6.2f} {:4.0f}%  {}\n", rank++, each["blocks"].get<int>(),
               each["distinct_blocks"].get<int>(), each["master_rows"].get<int>(),
               each["linking_columns"].get<int>(), each["score"].get<double>(),
               100 * each["probability"].get<double>(), each["rule"].get<std::string>());
}

int run(const Arguments& arguments) {
  require_outputs({arguments.output, arguments.picture},
                  {arguments.model, arguments.given.value_or(arguments.model)});
  const Model model = read_linear_model(arguments.model, "decomposed");
  const std::vector<JudgedCandidate> ranked =
      Selector::standard().rank(model, candidates_of(model, arguments), infinity);
  Json candidates = Json::array();
  for (const JudgedCandidate& candidate : ranked) candidates.push_back(describe(model, candidate));
  if (arguments.json) {
    print_json({{"candidates", candidates}});
  } else {
    print_table(candidates);
  }
  if (!arguments.output && !arguments.picture) return exit_success;
  if (arguments.candidate > ranked.size())
    throw InputError(fmt::format("there is no candidate {}, so nothing was written", arguments.candidate));
  const Decomposition& chosen = ranked[arguments.candidate - 1].decomposition;
  if (arguments.output) write_decomposition(model, chosen, *arguments.output);
  if (arguments.picture) write_file(*arguments.picture, blocks::picture(model, chosen));
  return exit_success;
}

}  // namespace

Action declare_decompose(CLI::App& command) {
  const auto arguments = std::make_shared<Arguments>();
  command.add_option("FILE", arguments->model, "An MPS or LP file")->required()->type_name("");
  command.add_option("-o,--output", arguments->output, "Write the blocks here, in GCG's .dec format")
      ->type_name("FILE");
  command.add_option("--picture", arguments->picture, "Draw the matrix before and after, as SVG")
      ->type_name("FILE");
  add_count(command, "--candidate", arguments->candidate, "Which one to write or draw");
  command.add_option("--dec", arguments->given, "Take the blocks from this .dec file")->type_name("FILE");
  command.add_flag("--json", arguments->json, "Print the candidates as one JSON object");
  return [arguments] { return run(*arguments); };
}

}  // namespace dejamip::cli
