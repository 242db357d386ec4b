#pragma once
#include "features/graph.hpp"
#include "features/layout.hpp"

namespace dejamip::diving {

/// What a family's columns and rows are usually like, where they keep their identity.
class Priors {
 public:
  static constexpr int column_features = 8, row_features = 3;

  explicit Priors(Layout layout);

  /// Adds an instance's data, as from `data_of`.
  void observe_data(std::span<const float> data);
  /// Adds, or with a negative weight takes back, the share of an instance's good solutions in which each of
  /// its columns has a first bit of 1. NaN is no observation.
  void observe_solutions(const Match& match, std::span<const float> shares, double weight = 1);
  /// The same knowledge in the layout of `model`. What does not match is lost, and all is if nothing does.
  [[nodiscard]] Priors carried_to(const Model& model) const;

  /// Fills in the features that follow each node's own.
  void describe(const Model& model, const Match& match, nn::Graph& graph) const;
  [[nodiscard]] const Layout& layout() const { return layout_; }

  void store(Part& part) const;
  /// Nothing if the part has none. Throws InputError if they do not fit together.
  [[nodiscard]] static std::optional<Priors> load(const Part& part);

 private:
  /// Of one place in the data.
  struct Moments {
    float count = 0, mean = 0, squares = 0;
  };

  Layout layout_;
  std::vector<double> ones_, counts_;  ///< By column.
  std::vector<Moments> moments_;
};

}  // namespace dejamip::diving
