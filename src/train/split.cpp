#include "train/split.hpp"

#include <algorithm>

#include "io/io.hpp"

namespace dejamip {
namespace {

constexpr int most_confirming = 20, most_selecting = 40, rotating_folds = 8;
constexpr int learning_fold = -1;

/// True for `count` evenly spaced positions out of `total`, among them the last.
bool spaced(int position, int count, int total) {
  return (position + 1) * count / total > position * count / total;
}

}  // namespace

std::vector<int> Split::sources(int instance) const {
  std::vector<int> others = pool;
  std::erase_if(others, [&](int other) { return fold[other] == fold[instance]; });
  return others;
}

Split Split::halved() const {
  Split coarse = *this;
  for (int& each : coarse.fold)
    if (each > 0) each %= 2;
  return coarse;
}

Split split_instances(std::span<const Instance> instances, bool confirm) {
  const int total = instances.size();
  const int real =
      std::ranges::count_if(instances, [](const Instance& one) { return !is_synthetic(one.file); });
  const int most_held =
      real == 0 || real == total ? most_confirming : std::clamp(real / 2, 2, most_confirming);
  const int held_back = confirm ? std::clamp(total / 4, 2, most_held) : 0;
  const bool numbered =
      real < total || std::ranges::all_of(
                          instances,
                          [](const Instance& instance) {
                            return instance.name().find_first_of("0123456789") != std::string::npos;
                          });
  Split split{.fold = std::vector(total, Split::held_back)};
  for (int i = 0; i < total; ++i) {
    const bool confirms = numbered ? i >= total - held_back : spaced(i, held_back, total);
    (confirms ? split.confirm : split.pool).push_back(i);
  }

  const int pooled = split.pool.size();
  const bool rotate = pooled < 2 * most_selecting;
  for (int k = pooled - 1; k >= 0; --k) {
    const bool selects = spaced(k, std::min(pooled, most_selecting), pooled);
    if (selects) split.select.push_back(split.pool[k]);
    split.fold[split.pool[k]] = rotate ? k % rotating_folds : selects ? 0 : learning_fold;
  }
  return split;
}

}  // namespace dejamip
