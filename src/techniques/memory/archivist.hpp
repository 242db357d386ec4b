#pragma once
#include <filesystem>
#include <map>
#include <optional>

#include "techniques/memory/archive.hpp"
#include "train/learner.hpp"

namespace dejamip::memory {

/// Which advice a memory part gives.
struct Variant {
  int starts = 0;
  int neighbourhood_nodes = 0;
  bool pseudocosts = false;
};

/// Fits memory parts, all in the layout of one model. It reads each example's file once.
class Archivist {
 public:
  explicit Archivist(const Model& reference) : layout_(Layout::of(reference)) {}

  /// Keeps the newest examples that have a solution, as many as a policy of a few megabytes can hold.
  [[nodiscard]] Part fit(Examples examples, const Variant& variant);

 private:
  struct Reading {
    std::vector<int> columns;  ///< As in Match.
    std::vector<float> data;   ///< As from `data_of`.
  };

  /// Null for an example that does not match the layout.
  const Reading* read(const Instance& example);
  void add_features(std::span<const Reading* const> readings, Archive& archive) const;
  [[nodiscard]] std::vector<double> mean_pseudocosts(Examples examples);

  Layout layout_;
  std::map<std::filesystem::path, std::optional<Reading>> readings_;
};

}  // namespace dejamip::memory
