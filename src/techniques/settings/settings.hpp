#pragma once
#include <string>

#include "solve/technique.hpp"

namespace dejamip {

/// An engine, and choices for its knobs.
struct Configuration {
  std::string engine;
  Settings settings;

  [[nodiscard]] Part to_part() const;
  /// Throws InputError for a part whose version or layout it cannot read.
  [[nodiscard]] static Configuration from_part(const Part& part);
  /// As in "native cuts=off branching=pseudocost".
  [[nodiscard]] std::string describe() const;
};

/// Declines a model that the part's engine does not support.
int apply_settings(const Part& part, const Model& model, Plan& plan);

inline constexpr Technique settings_technique{"settings", apply_settings};

}  // namespace dejamip
