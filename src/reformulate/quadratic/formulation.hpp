#pragma once
#include <array>
#include <optional>
#include <string_view>

#include "dejamip/model.hpp"

namespace dejamip::quadratic {

/// Ways to write a quadratic objective. All have the same optimum.
enum class Formulation {
  given,      ///< As it stands, for SCIP.
  mccormick,  ///< A column for each product with a binary.
  compact,    ///< A column for each binary, which stands for all its products (Glover 1975).
  convex,     ///< A sum of squares, once the binaries' squares have been shifted.
};
inline constexpr std::array<std::string_view, 4> formulation_names{"given", "mccormick", "compact", "convex"};

[[nodiscard]] inline std::string_view to_string(Formulation formulation) {
  return formulation_names[static_cast<int>(formulation)];
}
[[nodiscard]] std::optional<Formulation> formulation_named(std::string_view name);

/// A minimisation with further columns after its own. Each is a function of those, and with these values the
/// two objectives agree.
struct Extended {
  /// The sum of its terms, times `factor` unless that is -1.
  struct Definition {
    int factor;
    std::vector<Entry> terms;
  };
  Model model;
  std::vector<Definition> definitions;

  [[nodiscard]] std::vector<double> lift(std::vector<double> x) const;
  int add_column(double cost, double lower, double upper, Definition definition);
};

/// A model's objective, sorted by what can be linearised.
struct Objective {
  /// The minimisation with the bounds that its rows imply, each binary's square as a linear cost, and only
  /// the quadratic terms that are no `products`.
  Model base;
  /// Of a binary, which comes first, and a bounded column. No pair occurs twice.
  std::vector<QuadraticTerm> products;
  /// The cost of each column's square that went into `base` as a linear one.
  std::vector<double> folded;

  /// Nothing unless the model has a quadratic objective and linear, unconditional rows, and no
  /// semi-continuous column.
  [[nodiscard]] static std::optional<Objective> of(const Model& model);
  /// Whether the linear formulations leave a plain model.
  [[nodiscard]] bool is_linearisable() const { return base.is_plain(); }
};

[[nodiscard]] Extended linearise(const Objective& objective, bool compact);

/// Nothing if no shift of the binaries' squares makes it convex, or if over 1,500 columns have quadratic
/// terms.
[[nodiscard]] std::optional<Extended> convexify(const Objective& objective);

/// The eigenvalues of the objective's matrix, as it was given. Empty if over 300 columns have quadratic
/// terms.
[[nodiscard]] std::vector<double> spectrum(const Objective& objective);

}  // namespace dejamip::quadratic
