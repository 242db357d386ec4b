#pragma once
#include <filesystem>

#include "policy/policy.hpp"
#include "reformulate/cuts/derivation.hpp"

namespace dejamip::cuts {

/// A subadditive dual solution: the layers define a subadditive function of the rows, and the duals weigh its
/// outputs.
struct Certificate {
  Layers layers;
  std::vector<double> duals;  ///< One for each row, and then for each cut.
  double bound = -infinity;   ///< What it claims of the minimisation, without the objective's constant.

  /// Throws InputError for a file that is no certificate, or is cut off.
  [[nodiscard]] static Certificate load(const std::filesystem::path& file);
  [[nodiscard]] static bool is_one(const std::filesystem::path& file);
  /// Atomic.
  void save(const std::filesystem::path& file) const;
};

/// The bound that the certificate proves of a plain minimisation, with no solver: the cuts are derived from
/// the model's rows, and each reduced cost is taken at its worse bound. Where that bound is missing, a
/// reduced cost within 1e-9 of the column's cost, or of the least cost, counts as zero. `excused` counts
/// those.
[[nodiscard]] double proven_bound(const Model& model, const Layers& layers, std::span<const double> duals,
                                  int* excused = nullptr);

/// As the tensors "cuts", "weights" and "from upper".
void store(const Layers& layers, Part& part);
/// Throws InputError for a part that it cannot read.
[[nodiscard]] Layers load_layers(const Part& part);

}  // namespace dejamip::cuts
