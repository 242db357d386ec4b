#pragma once
#include <map>
#include <optional>

#include "features/layout.hpp"
#include "train/learner.hpp"

namespace dejamip {

/// An example in the terms of its family's layout.
struct Reading {
  Match match;
  std::vector<float> data;  ///< As from `data_of`.
  double share;             ///< As from `matched_share`.
};

/// Reads each example's file once, for all the learners that match columns and rows across instances.
class Readings {
 public:
  Readings() = default;
  /// In the layout of `reference`.
  explicit Readings(Model reference)
      : settled_(true), reference_(std::move(reference)), layout_(Layout::of(reference_)) {}

  /// Takes the layout of the newest example that is related to one of the few before it, or of the only
  /// example. Later calls change nothing. False if the examples share no layout.
  bool settle_layout(Examples examples);
  /// The model whose layout that is; if there is none, the newest example.
  [[nodiscard]] const Model& reference() const { return reference_; }
  [[nodiscard]] const Layout& layout() const { return *layout_; }

  /// Null for an example that does not match the layout, or can no longer be read.
  const Reading* read(const Instance& example);

 private:
  bool settled_ = false;
  Model reference_;
  std::optional<Layout> layout_;
  std::map<std::filesystem::path, std::optional<Reading>> readings_;
};

/// The newest few examples whose columns, rows and nonzeros stand where those of `reference` do, as plain
/// minimisations.
[[nodiscard]] std::vector<Model> models_shaped_like(const Model& reference, Examples examples,
                                                    std::size_t most);

/// Nothing if the example's file has gone or changed since it was screened.
[[nodiscard]] std::optional<Model> model_of(const Instance& example);

}  // namespace dejamip
