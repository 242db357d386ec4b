#pragma once
#include <memory>

#include "techniques/memory/archive.hpp"
#include "train/readings.hpp"

namespace dejamip::memory {

/// Which advice a memory part gives.
struct Variant {
  int starts = 0;
  int neighbourhood_nodes = 0;
  bool pseudocosts = false;
};

/// Fits memory parts, in the layout that the readings have settled on.
class Archivist {
 public:
  explicit Archivist(std::shared_ptr<Readings> readings) : readings_(std::move(readings)) {}

  /// Makes what an older part holds a source of every fit, as if its instances came before the examples.
  /// Does nothing if the older layout does not match.
  void inherit(const Archive& earlier);

  /// Keeps the newest examples that have a solution, as many as a policy of a few megabytes can hold.
  [[nodiscard]] Part fit(Examples examples, const Variant& variant);

 private:
  /// An older archive in this layout, with NaN for what it does not know.
  struct Heritage {
    std::vector<std::vector<double>> solutions;  ///< Newest first.
    std::vector<std::vector<float>> data;        ///< Of each solution's instance.
    std::vector<std::size_t> features;           ///< The places in those that are known.
    std::vector<Pseudocost> pseudocosts;
    double least_share = 1;
  };

  void add_features(std::span<const std::vector<float>* const> data, Archive& archive) const;
  [[nodiscard]] std::vector<double> mean_pseudocosts(Examples examples);

  std::shared_ptr<Readings> readings_;
  Heritage heritage_;
};

}  // namespace dejamip::memory
