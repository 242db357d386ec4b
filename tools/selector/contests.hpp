#pragma once
#include <filesystem>

#include "families/families.hpp"
#include "jobs/job.hpp"
#include "policy/policy.hpp"

namespace dejamip {

/// Times solves in this process, and keeps each run in a folder.
struct Timer {
  std::filesystem::path folder;

  [[nodiscard]] Run run(const Model& model, const Part& part, double cap) const;
};

struct Lineup {
  std::string_view family;
  std::vector<std::vector<int>> sizes;
};

/// On one instance of each size.
auto hold_contests(const std::vector<Lineup>& lineups, const auto& hold) {
  constexpr unsigned seed = 600;
  std::vector<decltype(hold(Model{}))> contests;
  for (const auto& [family, sizes] : lineups)
    for (const std::vector<int>& size : sizes) contests.push_back(hold(generate(family, size, seed)));
  return contests;
}

template <class Contest>
std::vector<const Contest*> addresses_of(const std::vector<Contest>& contests) {
  std::vector<const Contest*> addresses(contests.size());
  for (std::size_t k = 0; k < contests.size(); ++k) addresses[k] = &contests[k];
  return addresses;
}

namespace decomposing {
Part fit_default(const Timer& timer);
}
namespace linearization {
Part fit_default(const Timer& timer);
}

}  // namespace dejamip
