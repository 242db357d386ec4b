#include "train/readings.hpp"

#include <ranges>
#include <utility>

#include "files/files.hpp"
#include "io/io.hpp"
#include "policy/hash.hpp"
#include "solve/minimisation.hpp"

namespace dejamip {

std::optional<Model> model_of(const Instance& example) {
  try {
    if (example.hash != 0 && hash_of(read_file(example.file)) != example.hash) return std::nullopt;
    return read_model(example.file);
  } catch (const InputError&) {
    return std::nullopt;  // The other examples will do.
  }
}

bool Readings::settle_layout(Examples examples) {
  constexpr int most_compared = 4;
  if (std::exchange(settled_, true)) return layout_.has_value();
  std::vector<Model> newer;
  for (const Instance* example : examples | std::views::reverse | std::views::take(most_compared)) {
    std::optional<Model> model = model_of(*example);
    if (!model) continue;
    const auto relative = std::ranges::find_if(
        newer, [&](const Model& other) { return other.integer_count() > 0 && related(other, *model); });
    if (relative != newer.end() || examples.size() == 1) {
      reference_ = std::move(relative != newer.end() ? *relative : *model);
      layout_ = Layout::of(reference_);
      return true;
    }
    newer.push_back(*std::move(model));
  }
  if (!newer.empty()) reference_ = std::move(newer.front());
  return false;
}

const Reading* Readings::read(const Instance& example) {
  const auto [entry, fresh] = readings_.try_emplace(example.file);
  if (const std::optional<Model> model = fresh && layout_ ? model_of(example) : std::nullopt)
    if (const std::optional<Match> found = match(*layout_, *model)) {
      const std::vector<double> data = data_of(*model, *found);
      entry->second = Reading{*found, {data.begin(), data.end()}, matched_share(*found, *model)};
    }
  return entry->second ? &*entry->second : nullptr;
}

std::vector<Model> models_shaped_like(const Model& reference, Examples examples, std::size_t most) {
  const std::string structure = Layout::of(reference).structure;
  std::vector<Model> models;
  std::vector<std::string> warnings;
  for (const Instance* example : examples | std::views::reverse | std::views::take(2 * most))
    if (const std::optional<Model> model = models.size() < most ? model_of(*example) : std::nullopt;
        model && model->is_plain() && Layout::of(*model).structure == structure)
      models.push_back(minimisation_of(*model, warnings));
  return models;
}

}  // namespace dejamip
