#include "techniques/cut_selection/learner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

#include "train/logistic.hpp"

namespace dejamip {
namespace {

using Form = CutSelectionLearner::Form;

constexpr std::size_t most_recorded = 10, fewest_fates = 50;
constexpr std::size_t traits = std::tuple_size_v<CutTraits>, log_length = 2;

/// The last trait, a constant, is left to the intercept.
std::vector<Labelled> fates_of(Examples examples) {
  std::vector<Labelled> fates;
  for (const Instance* example : examples)
    for (const Part& note : example->notes)
      if (note.name == cut_selection_technique.name)
        for (std::span rest(note.tensors.at(fates_tensor).values); !rest.empty();
             rest = rest.subspan(traits + 1))
          fates.push_back({{rest.begin(), rest.begin() + traits - 1}, rest[traits] > 0});
  return fates;
}

double quantile(std::vector<double> values, double share) {
  const auto at = values.begin() + static_cast<std::ptrdiff_t>(share * (values.size() - 1));
  std::ranges::nth_element(values, at);
  return *at;
}

CutSelection fit(const Form& form, Examples examples) {
  CutSelection selection{.per_round = form.per_round, .greatest_cosine = form.greatest_cosine};
  const std::vector<Labelled> fates = fates_of(examples);
  if (form.kept_share > 0) fit_logistic(fates, selection.weights);
  std::vector<double> scores, lengths;
  for (const Labelled& fate : fates) {
    scores.push_back(
        std::inner_product(fate.features.begin(), fate.features.end(), selection.weights.begin(), 0.0));
    if (fate.success) lengths.push_back(std::exp(fate.features[log_length]));
  }
  if (selection.has_order()) selection.weights.back() = -quantile(scores, 1 - form.kept_share);
  if (form.length_share < 1 && !lengths.empty())
    selection.longest = quantile(lengths, form.length_share) + 0.5;
  return selection;
}

std::string label_of(const Form& form) {
  return fmt::format(
      "{}, {} a round, {}cosines to {:g}",
      form.kept_share > 0 ? fmt::format("the best {:g}%", 100 * form.kept_share) : "the engine's order",
      form.per_round,
      form.length_share < 1 ? fmt::format("the shortest {:g}%, ", 100 * form.length_share) : "",
      form.greatest_cosine);
}

std::vector<Form> neighbours(const Form& form) {
  std::vector<Form> result;
  const auto add = [&]<class T>(T Form::* member, T value) { result.emplace_back(form).*member = value; };
  add(&Form::length_share, 0.8);
  add(&Form::kept_share, 0.6);
  add(&Form::per_round, 25);
  add(&Form::kept_share, 1.0);
  add(&Form::length_share, 0.5);
  add(&Form::greatest_cosine, 0.95);
  add(&Form::kept_share, 0.3);
  add(&Form::greatest_cosine, 0.4);
  add(&Form::length_share, 0.95);
  add(&Form::per_round, 8);
  return result;
}

}  // namespace

std::optional<Collection> CutSelectionLearner::collect(const Evidence& evidence) {
  if (!takes_hooks(evidence.engine) || std::exchange(collected_, true)) return std::nullopt;
  const Examples newest = evidence.examples.last(std::min(most_recorded, evidence.examples.size()));
  return Collection{{newest.rbegin(), newest.rend()},
                    Candidate{"recording", [](Examples) { return cut_selection_part({}); }}};
}

std::optional<Candidate> CutSelectionLearner::propose(const Evidence& evidence) {
  excuse_ = !takes_hooks(evidence.engine)
                ? "the solves run in the " + evidence.engine + " engine, which takes no advice on cuts"
            : fates_of(evidence.examples).size() < fewest_fates ? "the solves add next to no cuts"
                                                                : "";
  if (!excuse_.empty()) return std::nullopt;
  for (const Form& form : neighbours(forms_.contains(evidence.held) ? forms_.at(evidence.held) : Form{}))
    if (forms_.emplace(label_of(form), form).second)
      return Candidate{label_of(form),
                       [form](Examples examples) { return cut_selection_part(fit(form, examples)); }};
  return std::nullopt;
}

}  // namespace dejamip
