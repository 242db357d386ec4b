#include "techniques/lns/learner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "nn/stored.hpp"
#include "techniques/lns/imitation.hpp"
#include "train/studies.hpp"

namespace dejamip {
namespace {

constexpr double leading_share = 0.85, supporting_share = 0.2;
/// A first candidate whose gain is below this is not worth learning more for.
constexpr double close_gain = -0.1;
constexpr int demonstrations = 8;

}  // namespace

Candidate LnsLearner::candidate(const Idea& idea, const Evidence& evidence) {
  Candidate candidate{fmt::format("{:.0f}% of the time, work {:.2g}{}{}", 100 * idea.share, idea.work,
                                  idea.with_records ? ", learned arms" : "",
                                  idea.with_network ? ", network" : "")};
  proposed_.emplace(candidate.label, idea);
  candidate.fit = [this, idea](Examples examples) {
    Improvement improvement{.share = idea.share, .work = idea.work};
    if (idea.with_records) {
      improvement.past = inherited_records_;
      for (const Instance* example : examples) lns::add_records(improvement.past, example->notes);
    }
    return lns::to_part(improvement);
  };
  if (!idea.with_network) return candidate;

  nn::Lesson lesson = lns::lesson_for(readings_->reference());
  if (inherited_network_) lesson.shape = (lesson.start = inherited_network_)->shape;
  const auto teacher_of = [](Examples) -> Teacher {
    return [](const Instance& example, const Model& model, nn::Lesson& filled) {
      lns::teach(model, example.pool, example.notes, example.relaxation, filled);
    };
  };
  candidate.study = network_study(std::move(lesson), teacher_of, evidence);
  return candidate;
}

Candidate LnsLearner::inherit(const Part& earlier, const Evidence& evidence) {
  readings_->settle_layout(evidence.examples);
  Improvement improvement = lns::from_part(earlier);
  inherited_records_ = std::move(improvement.past);
  inherited_network_ = nn::load(earlier);
  best_ = {improvement.share, improvement.work, true, inherited_network_.has_value()};
  best_gain_ = 0;
  turn_ = 1;
  return candidate(*best_, evidence);
}

std::optional<Collection> LnsLearner::collect(const Evidence& evidence) {
  readings_->settle_layout(evidence.examples);
  if (readings_->reference().integer_count() == 0) {
    excuse_ = "the instances have no integer columns";
    return std::nullopt;
  }
  if (turn_ == 0) {
    ++turn_;
    const bool leads = evidence.options.goal == Goal::primal && !evidence.finishes;
    const double span =
        evidence.finishes ? evidence.typical_seconds : std::min(evidence.options.time_limit, 60.0);
    waiting_ = {{leads ? leading_share : supporting_share, std::clamp(span / 250, 0.002, 0.2)}};
    if (evidence.options.goal == Goal::primal && !leads)
      waiting_.push_back({leading_share, waiting_[0].work});
    return std::nullopt;
  }
  // Where good solutions are the goal, a search that lost from poor starts may well win from learned ones.
  if (turn_ > 1 || !best_ || (best_gain_ < close_gain && evidence.options.goal == Goal::proof))
    return std::nullopt;
  ++turn_;
  const auto [share, work, with_records, with_network] = *best_;
  waiting_ = {{share, work, true}, {share, work, true, true}, {share, 4 * work, true}, {0.5, work, true}};
  const Part helper = lns::to_part({.share = leading_share, .work = 2 * work, .demonstrates = true});
  const auto newest = evidence.examples | std::views::reverse | std::views::take(demonstrations);
  return Collection{{newest.begin(), newest.end()}, unchanged(helper)};
}

std::optional<Candidate> LnsLearner::propose(const Evidence& evidence) {
  if (turn_ == 0) collect(evidence);  // It is asked for its part without having had a turn.
  while (!waiting_.empty()) {
    Candidate next = candidate(waiting_.front(), evidence);
    waiting_.pop_front();
    if (next.label != evidence.held) return next;
  }
  return std::nullopt;
}

Candidate LnsLearner::as_variant(Candidate held, std::string_view /*variant*/, const Evidence& evidence) {
  if (held.study) return held;
  const Idea idea = proposed_.at(held.label);
  return candidate({idea.share, idea.work, true, true}, evidence);
}

void LnsLearner::observe(const std::string& label, double gain) {
  if (gain <= best_gain_) return;
  best_gain_ = gain;
  best_ = proposed_.at(label);
}

}  // namespace dejamip
