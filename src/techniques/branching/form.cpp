#include "techniques/branching/form.hpp"

#include <fmt/format.h>

#include "features/branching.hpp"
#include "policy/reading.hpp"

namespace dejamip::branching {
namespace {

constexpr int version = 1;

}  // namespace

nn::Shape shape_of(Kind kind) {
  constexpr int width = 32;
  switch (kind) {
    case Kind::lean:
      return {.width = 0, .rounds = 0, .scorer = {CandidateFeatures::lean, width / 2, 1, outputs}};
    case Kind::scorer:
      return {.width = 0, .rounds = 0, .scorer = {CandidateFeatures::all, width, 1, outputs}};
    case Kind::hybrid:
      return {node_column_features,
              node_row_features,
              4 * width,
              width,
              1,
              {CandidateFeatures::all, width, 2, outputs}};
    case Kind::gcnn: break;
  }
  return {node_column_features, node_row_features, outputs, width, 1};
}

Kind kind_of(const nn::Shape& shape) {
  const int features = shape.scorer.features;
  require_readable(!shape.has_graph() || (shape.column_features == node_column_features &&
                                          shape.row_features == node_row_features));
  require_readable((shape.has_scorer() ? shape.scorer.outputs : shape.outputs) == outputs);
  if (!shape.has_scorer()) return Kind::gcnn;
  require_readable(features == CandidateFeatures::all || features == CandidateFeatures::lean);
  return shape.has_graph() ? Kind::hybrid : features == CandidateFeatures::all ? Kind::scorer : Kind::lean;
}

Part Form::to_part() const {
  const auto scalar = [](double value) { return Tensor{{1}, {value}}; };
  return {.name = std::string(part_name),
          .version = version,
          .tensors = {{"depth", scalar(depth)},
                      {"shortlist", scalar(shortlist)},
                      {"shortlist_depth", scalar(shortlist_depth)},
                      {"towards_optimum", scalar(towards_optimum)},
                      {"towards_cheaper", scalar(towards_cheaper)},
                      {"doubt", scalar(doubt)},
                      {"tilt", {{tilt.size()}, tilt}}}};
}

Form Form::from_part(const Part& part) {
  require_readable(part.version == version);
  const auto whole = [&](const char* name, int least, int most) {
    return static_cast<int>(number(part, name, least, most));
  };
  Form form{whole("depth", 0, any_depth),
            whole("shortlist", 1, longest_shortlist),
            whole("shortlist_depth", 0, any_depth),
            number(part, "towards_optimum", 0, 1000),
            number(part, "towards_cheaper", 0, 1000),
            number(part, "doubt", 0, 1000),
            finite_values(part, "tilt")};
  require_readable(form.tilt.empty() || form.tilt.size() == CandidateFeatures::lean);
  return form;
}

std::string Form::describe() const {
  std::string words;
  if (depth != any_depth) words += fmt::format(", down to depth {}", depth);
  if (shortlist > 1) words += fmt::format(", shortlist of {}", shortlist);
  if (shortlist > 1 && shortlist_depth != any_depth)
    words += fmt::format(" down to depth {}", shortlist_depth);
  if (picks_child()) words += towards_optimum > 0 ? ", likelier child" : ", cheaper child";
  if (picks_child() && doubt > 0) words += fmt::format(", node {:g}", doubt);
  return words;
}

}  // namespace dejamip::branching
