#pragma once
#include <random>
#include <span>
#include <string_view>

#include "hooks/primal.hpp"
#include "solve/primal/sub_mip.hpp"

namespace dejamip {

/// All that a choice of neighbourhood may look at.
struct Scene {
  explicit Scene(const Model& model, unsigned seed);

  const Model& model;
  SparseMatrix columns;
  std::vector<int> open_integers, open_columns;  ///< Those that their bounds do not fix.
  std::vector<std::vector<double>> solutions;    ///< The latest incumbents, newest first.
  Relaxation relaxation;
  std::vector<double> expected;  ///< As in Dive.
  std::vector<double> changes;   ///< The network's prediction for the incumbent.
  std::mt19937_64 random;

  [[nodiscard]] const std::vector<double>& incumbent() const { return solutions.front(); }
};

/// One way of choosing a neighbourhood of the incumbent.
struct Arm {
  enum class Needs {
    nothing,
    continuous_columns,
    binaries,
    plain_model,
    relaxation,
    solutions,
    dive,
    network
  };

  std::string_view name;
  Needs needs;
  /// `size`, from 0 to 1, says how much to set free. Null for the arm that runs a local search instead.
  SubMip (*choose)(Scene& scene, double size);
  /// Its sub-MIPs are few and long, and go to a peer, whose sparse factorisation suits a large LP.
  bool for_peer = false;
};

inline constexpr std::string_view local_branching_arm = "local branching";

[[nodiscard]] std::span<const Arm> arms();

}  // namespace dejamip
