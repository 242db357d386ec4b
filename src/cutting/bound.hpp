#pragma once
#include "cutting/optimise.hpp"
#include "reformulate/cuts/certificate.hpp"

namespace dejamip::cuts {

/// Bounds on a plain minimisation. Each is what its certificate proves.
struct Bounds {
  WarmLp::End relaxation = WarmLp::End::unknown;  ///< Unless it is optimal, the rest says nothing.
  double lp = -infinity, gomory = -infinity;
  Certificate best;           ///< Of the highest.
  std::vector<double> trace;  ///< As in Optimised.
};

/// Runs rounds of the most efficacious classical Gomory cuts. If `continuous`, it then optimises as many cuts
/// in as many layers.
[[nodiscard]] Bounds find_bounds(const Model& model, const Optimisation& options, bool continuous);

}  // namespace dejamip::cuts
