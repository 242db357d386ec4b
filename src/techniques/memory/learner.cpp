#include "techniques/memory/learner.hpp"

#include <algorithm>
#include <array>
#include <ranges>

namespace dejamip {
namespace {

using memory::Variant;

constexpr int starts = 3, few_nodes = 1000, many_nodes = 20'000, most_nodes = 200'000;
/// Past pseudocosts displace today's strong branching and can lose badly, so they must beat a variant without
/// them.
constexpr std::array<Variant, 7> forms{{{starts, many_nodes, false},
                                        {starts, most_nodes, false},
                                        {starts, many_nodes, true},
                                        {starts, few_nodes, false},
                                        {starts, 0, true},
                                        {starts, 0, false},
                                        {0, 0, true}}};
constexpr int most_rounds = 2;

}  // namespace

bool MemoryLearner::has_something_to_offer(Examples examples) {
  if (!readings_->settle_layout(examples))
    excuse_ = "the instances do not share their integer columns and their rows";
  return excuse_.empty();
}

Candidate MemoryLearner::candidate(const Variant& variant) const {
  std::string label;
  const auto mention = [&](const std::string& words) { label += (label.empty() ? "" : ", ") + words; };
  if (variant.starts > 0) mention("starts");
  if (variant.neighbourhood_nodes > 0)
    mention("neighbourhoods of " + std::to_string(variant.neighbourhood_nodes) + " nodes");
  if (variant.pseudocosts) mention("pseudocosts");
  if (round_ > 1) mention("second round");
  return {label,
          [archivist = archivist_, variant](Examples examples) { return archivist->fit(examples, variant); }};
}

Candidate MemoryLearner::inherit(const Part& earlier, const Evidence& evidence) {
  const auto archive = memory::Archive::from_part(earlier);
  if (!has_something_to_offer(evidence.examples)) return unchanged(earlier);
  // If the old solutions no longer fit the columns, the new examples start the archive afresh.
  archivist_->inherit(archive);
  return candidate({archive.starts, archive.neighbourhood_nodes, !archive.pseudocosts.empty()});
}

std::optional<Collection> MemoryLearner::collect(const Evidence& evidence) {
  if (!has_something_to_offer(evidence.examples)) return std::nullopt;
  if (round_ == most_rounds || (round_ > 0 && evidence.held.empty())) return std::nullopt;
  Collection collection{.helper = candidate(forms.front())};
  for (const Instance* example : evidence.examples | std::views::reverse)
    if (!example->settled) collection.instances.push_back(example);
  if (round_ > 0 && collection.instances.empty()) return std::nullopt;
  std::ranges::stable_partition(collection.instances,
                                [](const Instance* example) { return example->solution.empty(); });
  ++round_;
  proposed_ = 0;
  return collection;
}

std::optional<Candidate> MemoryLearner::propose(const Evidence& evidence) {
  if (!has_something_to_offer(evidence.examples) || proposed_ == forms.size()) return std::nullopt;
  const Variant& variant = forms[proposed_++];
  // Solves that never branched leave no pseudocosts, and a part of nothing else would win or lose by chance.
  const bool empty =
      variant.starts == 0 && std::ranges::all_of(evidence.examples, [](const Instance* example) {
        return example->pseudocosts.empty();
      });
  return empty ? propose(evidence) : candidate(variant);
}

}  // namespace dejamip
