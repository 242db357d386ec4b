#pragma once
#include "nn/lesson.hpp"
#include "solve/technique.hpp"
#include "techniques/diving/bits.hpp"
#include "techniques/diving/decoding.hpp"
#include "techniques/diving/priors.hpp"

namespace dejamip {

/// Neural Diving (Nair et al. 2020): predicts the integer columns, and has the rest searched. A part without
/// a network rounds the relaxation instead.
int apply_diving(const Part& part, const Model& model, Plan& plan);

inline constexpr Technique diving_technique{"diving", apply_diving};

namespace diving {

/// How a diving part uses its predictions.
struct Variant {
  Style style = Style::likeliest;
  bool uses_relaxation = true;
  double work = 0.1;  ///< For each sub-MIP.

  [[nodiscard]] Part to_part() const;
  /// Throws InputError for a part that it cannot read.
  [[nodiscard]] static Variant from_part(const Part& part);
};

/// A lesson with no examples, for models like this one.
[[nodiscard]] nn::Lesson lesson_for(const Model& model);

/// For each column, the first of its targets, or NaN if it has none.
[[nodiscard]] std::vector<float> first_bits(const Targets& targets);

/// Adds an instance as it looks without its relaxation, and with it if that is known. `priors`, if there are
/// any, include this instance's solutions, which are left out of its own features.
void teach(const Model& model, std::span<const Pooled> pool, const Relaxation& relaxation,
           std::optional<Priors> priors, nn::Lesson& lesson);

}  // namespace diving
}  // namespace dejamip
