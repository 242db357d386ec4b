#include "families/generators.hpp"

#include <algorithm>

namespace dejamip::generators {

void require(bool holds, std::string_view rule) {
  if (!holds) throw InputError(std::string(rule));
}

void require_at_most_limit(double numbers) {
  require(numbers <= 2e7, "it would take more than the limit of 20 million coefficients");
}

std::string label(std::string_view stem, std::initializer_list<int> indices) {
  std::string name(stem);
  for (const int index : indices) name += '_' + std::to_string(index + 1);
  return name;
}

void add_row(Model& model, double lower, std::vector<Entry> entries, double upper, std::string name) {
  std::erase_if(entries, [](const Entry& entry) { return entry.value == 0; });
  std::ranges::sort(entries, {}, &Entry::index);
  model.add_row(lower, entries, upper, std::move(name));
}

std::vector<int> first_fit(std::vector<int> weights, int capacity) {
  std::ranges::sort(weights, std::greater{});
  std::vector<int> loads;
  for (const int weight : weights) {
    const auto bin = std::ranges::find_if(loads, [&](int load) { return load + weight <= capacity; });
    (bin == loads.end() ? loads.emplace_back() : *bin) += weight;
  }
  return loads;
}

int capacity_for(const std::vector<int>& weights, int bins, int least) {
  int capacity = std::max(least, std::ranges::max(weights));
  while (first_fit(weights, capacity).size() > bins) capacity += 1 + capacity / 100;
  return capacity;
}

}  // namespace dejamip::generators
