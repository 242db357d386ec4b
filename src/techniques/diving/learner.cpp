#include "techniques/diving/learner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "nn/stored.hpp"
#include "train/studies.hpp"

namespace dejamip {
namespace {

using diving::Priors;
using diving::Style;
using diving::Variant;

struct Idea {
  bool with_network;
  Variant variant;  ///< Its work is a multiple of the usual.
};
constexpr std::array<Idea, 7> ideas{{{true, {Style::likeliest, true, 1}},
                                     {true, {Style::likeliest, false, 1}},
                                     {false, {Style::likeliest, true, 1}},
                                     {true, {Style::likeliest, true, 4}},
                                     {true, {Style::trust, true, 4}},
                                     {true, {Style::sampled, true, 1}},
                                     {true, {Style::sampled, false, 0.25}}}};
constexpr int fewest_examples = 3;
/// After this many losses in a row, the other learners have better use for the time.
constexpr int most_losses = 5, most_dear_losses = 3;

double usual_work(const Evidence& evidence) {
  return std::clamp(evidence.options.goal == Goal::proof ? evidence.typical_seconds / 25
                                                         : evidence.options.time_limit / 150,
                    0.002, 0.5);
}

}  // namespace

std::optional<Priors> DivingLearner::priors_of(Examples examples) {
  if (!shares_layout_) return std::nullopt;
  Priors priors = inherited_priors_.value_or(Priors(readings_->layout()));
  for (const Instance* example : examples) {
    const Reading* reading = readings_->read(*example);
    if (reading == nullptr) continue;
    priors.observe_data(reading->data);
    if (example->pool.empty()) continue;
    auto& [objective, shares] = first_bits_[example];
    if (shares.empty() || objective != example->objective) {
      const std::optional<Model> model = model_of(*example);
      if (!model) continue;
      objective = example->objective;
      shares = diving::first_bits(diving::targets_of(*model, example->pool, 1));
    }
    priors.observe_solutions(reading->match, shares);
  }
  return priors;
}

Candidate DivingLearner::candidate(const Variant& variant, bool with_network, const Evidence& evidence) {
  const std::string label = fmt::format("{}, {}, work {:.2g}",
                                        !with_network             ? "LP rounding"
                                        : variant.uses_relaxation ? "network on the LP"
                                                                  : "network",
                                        diving::style_names[static_cast<int>(variant.style)], variant.work);
  if (!with_network) return {label, [variant](Examples) { return variant.to_part(); }};

  nn::Lesson lesson = diving::lesson_for(readings_->reference());
  if (inherited_network_) lesson.shape = (lesson.start = inherited_network_)->shape;
  const auto fit = [this, variant](Examples examples) {
    Part part = variant.to_part();
    if (const std::optional<Priors> priors = priors_of(examples)) priors->store(part);
    return part;
  };
  const auto prepare = [this](Examples examples) -> Teacher {
    return [priors = priors_of(examples)](const Instance& example, const Model& model, nn::Lesson& filled) {
      diving::teach(model, example.pool, example.relaxation, priors, filled);
    };
  };
  return {label, fit, network_study(std::move(lesson), prepare, evidence)};
}

Candidate DivingLearner::inherit(const Part& earlier, const Evidence& evidence) {
  shares_layout_ = readings_->settle_layout(evidence.examples);
  inherited_network_ = nn::load(earlier);
  if (const std::optional<Priors> priors = Priors::load(earlier); !priors) {
    shares_layout_ = shares_layout_ && !inherited_network_;  // That network has never seen such features.
  } else if (shares_layout_) {
    inherited_priors_ = priors->carried_to(readings_->reference());
  } else {
    return unchanged(earlier);
  }
  collected_ = true;
  return candidate(Variant::from_part(earlier), inherited_network_.has_value(), evidence);
}

std::optional<Collection> DivingLearner::collect(const Evidence& evidence) {
  if (std::exchange(collected_, true)) return std::nullopt;
  shares_layout_ = readings_->settle_layout(evidence.examples);
  if (readings_->reference().integer_count() == 0) return std::nullopt;
  // Where the goal is a proof, rounding may be all that it takes, and it costs no fit.
  rounding_first_ = evidence.options.goal == Goal::proof;
  Collection collection;
  if (rounding_first_) collection.helper = candidate({.work = usual_work(evidence)}, false, evidence);
  for (const Instance* example : evidence.examples | std::views::reverse)
    if (!example->relaxation.known() || !example->settled) collection.instances.push_back(example);
  return collection;
}

std::optional<Candidate> DivingLearner::propose(const Evidence& evidence) {
  shares_layout_ = shares_layout_ || (!collected_ && readings_->settle_layout(evidence.examples));
  if (readings_->reference().integer_count() == 0) {
    excuse_ = "the instances have no integer columns";
    return std::nullopt;
  }
  const bool teachable = std::ranges::count_if(evidence.examples, [](const Instance* example) {
                           return !example->pool.empty();
                         }) >= fewest_examples;
  while (proposed_ < ideas.size() && losses_ < (evidence.finishes ? most_losses : most_dear_losses)) {
    const std::size_t place = rounding_first_ && proposed_ < 3 ? (proposed_ + 2) % 3 : proposed_;
    ++proposed_;
    auto [with_network, variant] = ideas[place];
    variant.work *= usual_work(evidence);
    if (teachable || !with_network) return candidate(variant, with_network, evidence);
  }
  return std::nullopt;
}

Candidate DivingLearner::as_variant(Candidate held, std::string_view /*variant*/, const Evidence& evidence) {
  return held.study ? held : candidate({.work = usual_work(evidence)}, true, evidence);
}

void DivingLearner::observe(const std::string& /*label*/, double gain) {
  losses_ = gain > 0 ? 0 : losses_ + 1;
}

}  // namespace dejamip
