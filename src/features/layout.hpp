#pragma once
#include <optional>
#include <string>
#include <vector>

#include "dejamip/model.hpp"
#include "policy/policy.hpp"

namespace dejamip {

/// Enough of a model to find its columns and rows again in another.
struct Layout {
  /// What it takes to find names again once their dates or period numbers have moved on. It is empty for
  /// names without numbers, and in a part of the first release.
  struct Rolling {
    std::vector<double> keys;    ///< For each name; see NumberedNames.
    std::vector<double> traits;  ///< For each name, a digest of its data.
    std::vector<double> ranges;  ///< For each field: its id, and its first and last value.
  };

  std::vector<double> column_keys, row_keys;  ///< Hashes of the names, as whole numbers.
  std::string structure;                      ///< A hash of the column types and of where the nonzeros are.
  Rolling rolling_columns, rolling_rows;

  [[nodiscard]] static Layout of(const Model& model);

  /// Adds its fields and tensors to `part`, which can hold one layout.
  void store(Part& part) const;
  /// Throws InputError for a part that holds none.
  [[nodiscard]] static Layout load(const Part& part);
};

/// For each column and row of a layout, its index in some model, or `absent`.
struct Match {
  static constexpr int absent = -1;
  std::vector<int> columns, rows;
};

/// By name if at least half of the columns recur, with their dates or period numbers moved on if need be;
/// else by position if the structure is the same. No column or row of the model is given twice.
[[nodiscard]] std::optional<Match> match(const Layout& layout, const Model& model);

/// The share of the columns that are paired: of the layout's or of the model's, whichever are more.
[[nodiscard]] double matched_share(const Match& match, const Model& model);

/// The numbers that set one instance apart, in the layout's order: the costs, then the bounds, the sides and
/// the sum of each row. One that is missing or infinite is NaN.
[[nodiscard]] std::vector<double> data_of(const Model& model, const Match& match);

/// For each place in `data_of` under an older layout, the same in the matched model's own, or `absent`.
[[nodiscard]] std::vector<int> new_places(const Match& match, const Model& model);

/// True if a solution of one could say something about the other: their columns match, and a fair share of
/// the rows join the same columns. Names alone do not show that, since x1, x2, ... recur in any two models.
[[nodiscard]] bool related(const Model& a, const Model& b);

}  // namespace dejamip
