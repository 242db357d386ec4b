// layers_benchmark [SECONDS [SEED]]: the gap that cutting-plane layers leave on unseen instances, beside the
// standard normalisation.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cutting/layers/policy.hpp"
#include "cutting/layers/split.hpp"
#include "families/families.hpp"
#include "solve/minimisation.hpp"
#include "solve/solve.hpp"

namespace dejamip::cuts {
namespace {

constexpr unsigned training_seed = 100, training_count = 200, test_count = 100;

std::vector<Model> draw(std::string_view family, const std::vector<int>& size, unsigned seed,
                        unsigned count) {
  std::vector<Model> models;
  std::vector<std::string> warnings;
  models.reserve(count);
  for (unsigned k = 0; k < count; ++k)
    models.push_back(minimisation_of(generate(family, size, seed, k), warnings));
  return models;
}

double bound_of(const LayerPolicy& policy, const Model& model) {
  Rounds relaxation(model, {});
  policy.cut(relaxation);
  return relaxation.is_solved() ? relaxation.lp().objective() : -infinity;
}

void compare(std::string_view family, const std::vector<int>& size, int rounds, int cuts, double seconds,
             unsigned seed) {
  const std::vector<Model> history = draw(family, size, training_seed, training_count);
  const LayerPolicy untrained = LayerPolicy::untrained(history[0], rounds, cuts, 0);
  const LayerPolicy learned = train_layers(untrained, history, {Deadline(seconds), infinity}, 0);
  std::array<double, 5> gaps{};
  for (const Model& model : draw(family, size, seed, test_count)) {
    const double optimum = *solve(model, {.gap = 0, .engine = "native"}).result.objective;
    const std::array bounds{standard_bound(model, 0, 0, false), standard_bound(model, rounds, cuts, false),
                            standard_bound(model, rounds, cuts, true), bound_of(untrained, model),
                            bound_of(learned, model)};
    for (std::size_t k = 0; k < gaps.size(); ++k)
      gaps[k] += 100 * (optimum - bounds[k]) / std::abs(optimum) / test_count;
  }
  fmt::print("  {:9} {:6} {} x {} {:9.4f}\n", family, fmt::format("{}", fmt::join(size, "x")), rounds, cuts,
             fmt::join(gaps, " "));
  std::fflush(stdout);
}

}  // namespace
}  // namespace dejamip::cuts

int main(int count, char** arguments) try {
  const double seconds = count > 1 ? std::stod(arguments[1]) : 60;
  const unsigned seed = count > 2 ? std::stoi(arguments[2]) : 7000;
  fmt::print("  Mean gap in percent:          LP       SNC  SNC str. untrained   learned\n");
  dejamip::cuts::compare("matching", {16, 35}, 3, 2, seconds, seed);
  dejamip::cuts::compare("vehicle", {10}, 2, 5, seconds, seed);
  dejamip::cuts::compare("vehicle", {20}, 2, 5, seconds, seed);
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "layers_benchmark: %s\n", error.what());
  return 1;
}
