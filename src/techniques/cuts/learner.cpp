#include "techniques/cuts/learner.hpp"

#include <fmt/format.h>

#include <array>

#include "cutting/optimise.hpp"

namespace dejamip {
namespace {

constexpr int largest_basis = 1'500;
constexpr std::size_t most_examples = 4;

struct Form {
  int cuts, layers;
  double longest;
};
constexpr std::array<Form, 3> forms{{{16, 2, infinity}, {100, 3, 50}, {6, 1, infinity}}};

}  // namespace

bool CutsLearner::suits(const Model& model) const {
  return std::min(model.row_count(), model.column_count()) <= largest_basis;
}

std::optional<Candidate> CutsLearner::candidate(int place, double seconds,
                                                const TrainOptions& options) const {
  if (place >= forms.size()) return std::nullopt;
  const Form form = forms[place];
  const std::string label =
      fmt::format("{} x {} {}", form.layers, form.cuts, form.longest < infinity ? "sparse" : "dense");
  const auto fit = [=, this, interrupt = options.interrupt, seed = options.conditions.seed](Examples examples,
                                                                                            const Part&) {
    const cuts::Optimised optimised = cuts::optimise(models_shaped_like(reference(), examples, most_examples),
                                                     {.cuts = form.cuts,
                                                      .layers = form.layers,
                                                      .longest = form.longest,
                                                      .deadline = interrupt.within(seconds),
                                                      .seed = seed});
    return cuts_part(Layout::of(reference()), optimised.layers);
  };
  return Candidate{label, [this](Examples) { return cuts_part(Layout::of(reference()), {}); },
                   Study{label, seconds, fit}};
}

}  // namespace dejamip
