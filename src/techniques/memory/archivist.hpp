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

  /// Makes what an older part holds a source of every fit, as if its instances came before the examples.
  /// `reference` is the constructor's. Does nothing, and returns false, if the older layout does not match
  /// it.
  bool inherit(const Archive& earlier, const Model& reference);

  /// Keeps the newest examples that have a solution, as many as a policy of a few megabytes can hold.
  [[nodiscard]] Part fit(Examples examples, const Variant& variant);

 private:
  struct Reading {
    std::vector<int> columns;  ///< As in Match.
    std::vector<float> data;   ///< As from `data_of`.
    double share;              ///< As from `matched_share`.
  };
  /// An older archive in this layout, with NaN for what it does not know.
  struct Heritage {
    std::vector<std::vector<double>> solutions;  ///< Newest first.
    std::vector<std::vector<float>> data;        ///< Of each solution's instance.
    std::vector<std::size_t> features;           ///< The places in those that are known.
    std::vector<Pseudocost> pseudocosts;
    double least_share = 1;
  };

  /// Null for an example that does not match the layout.
  const Reading* read(const Instance& example);
  void add_features(std::span<const std::vector<float>* const> data, Archive& archive) const;
  [[nodiscard]] std::vector<double> mean_pseudocosts(Examples examples);

  Layout layout_;
  Heritage heritage_;
  std::map<std::filesystem::path, std::optional<Reading>> readings_;
};

}  // namespace dejamip::memory
