#include "techniques/cuts/cuts.hpp"

#include "cutting/rounds.hpp"
#include "policy/reading.hpp"
#include "reformulate/cuts/certificate.hpp"

namespace dejamip {
namespace {

constexpr int version = 1;

/// A weight on a row that today's model lacks is dropped.
void renumber(cuts::Multipliers& cut, const Match& match, int rows) {
  const int old_rows = static_cast<int>(match.rows.size());
  for (auto& [side, weight] : cut.weights) {
    const int old = cuts::row_of(side),
              row = old < old_rows ? match.rows[old] : std::min(old - old_rows, 1 << 28) + rows;
    if (row == Match::absent) weight = 0;
    side = cuts::side_of(std::max(row, 0), cuts::sign_of(side) < 0);
  }
  for (int& j : cut.from_upper) j = j < match.columns.size() ? match.columns[j] : Match::absent;
}

}  // namespace

Part cuts_part(const Layout& layout, const cuts::Layers& layers) {
  Part part{.name = std::string(cuts_technique.name), .version = version};
  layout.store(part);
  cuts::store(layers, part);
  return part;
}

int apply_cuts(const Part& part, const Model& model, Plan& plan) {
  require_readable(part.version == version);
  const std::optional<Match> found = model.is_plain() ? match(Layout::load(part), model) : std::nullopt;
  if (!found) return 0;
  cuts::Layers layers = cuts::load_layers(part);
  int count = 0;
  for (std::vector<cuts::Multipliers>& layer : layers)
    for (cuts::Multipliers& cut : layer) {
      renumber(cut, *found, model.row_count());
      ++count;
    }
  const auto advise = [layers = std::move(layers)](cuts::Rounds& rounds) {
    for (const std::vector<cuts::Multipliers>& layer : layers)
      if (!rounds.deadline().expired()) rounds.add(layer);
  };
  plan.cutters.push_back({advise, plan.meter});
  return count;
}

}  // namespace dejamip
