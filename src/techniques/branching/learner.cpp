#include "techniques/branching/learner.hpp"

#include <fmt/format.h>

#include <numeric>

#include "nn/stored.hpp"
#include "techniques/branching/adjust.hpp"
#include "techniques/branching/lessons.hpp"
#include "train/studies.hpp"

namespace dejamip {
namespace {

using namespace branching;
using Idea = BranchingLearner::Idea;

constexpr double least_tree_share = 0.15;
constexpr int fewest_samples = 30, ample_samples = 600;
/// Of the budget, for one fit. A scorer alone has no use for more than a few seconds.
constexpr double fitting_share = 0.02, most_scorer_seconds = 3;
/// Where a candidate's two children take less, the features of the rows cost too much of a node.
constexpr double cheap_children_seconds = 4e-5;
/// Without a win, the other learners have better use for the time after so many losses.
constexpr int most_losses = 4, most_adjustments = 2;

void head_for_optimum(Idea& idea) {
  idea.form.towards_optimum = 1;
  idea.form.towards_cheaper = 0;
  idea.form.doubt = 8;
}

/// Each is tried once, on whatever leads by then.
constexpr std::array<void (*)(Idea&), 10> changes{
    [](Idea&) {},
    head_for_optimum,
    [](Idea& idea) { idea.form.shortlist = 4; },
    [](Idea& idea) { idea.form.depth = 10; },
    [](Idea& idea) { idea.form.doubt = 1; },
    [](Idea& idea) { idea.kind = idea.kind == Kind::scorer ? Kind::lean : Kind::scorer; },
    [](Idea& idea) { idea.kind = Kind::hybrid; },
    [](Idea& idea) { idea.kind = Kind::gcnn; },
    [](Idea& idea) {
      std::tie(idea.form.towards_optimum, idea.form.towards_cheaper) = std::pair(0, !idea.form.picks_child());
    },
    [](Idea& idea) { std::tie(idea.form.shortlist, idea.form.shortlist_depth) = std::pair(8, 3); }};

/// SCIP's nodes are so dear that a graph network costs little, and it has a good choice of child already.
constexpr std::array<int, changes.size()> order_in_scip{0, 7, 2, 3, 6, 9, 5, 8, 4, 1};

/// Where the best policy's solves run. If none has been raced yet, one solve finds out.
std::string usual_engine(const Evidence& evidence, Workbench& workbench, double until) {
  if (!evidence.engine.empty()) return evidence.engine;
  const double cap = std::clamp((until - workbench.now()) / 4, 0.0, workbench.horizon());
  const Experiment unadvised{evidence.examples.back(), Form{}.to_part(), cap};
  return workbench.run({&unadvised, 1}).front().engine;
}

double seconds_for_children(std::span<const Tree* const> trees) {
  double seconds = 0, candidates = 0;
  for (const Tree* tree : trees)
    for (const Sample& sample : tree->samples) {
      seconds += sample.expert_seconds;
      candidates += sample.expert_seconds > 0 ? sample.tried.size() : 0;
    }
  return seconds / std::max(1.0, candidates);
}

}  // namespace

std::string BranchingLearner::label(const Idea& idea) const {
  std::string words = std::string(kind_names[static_cast<int>(idea.kind)]) + idea.form.describe();
  if (idea.adjustments > 0) words += fmt::format(", adjustment {}", idea.adjustments);
  return rounds_ > 2 ? fmt::format("{}, round {}", words, rounds_) : words;
}

Study BranchingLearner::study(Kind kind, const Evidence& evidence) const {
  const nn::Shape shape = shape_of(kind);
  const double share = fitting_share * evidence.options.budget;
  const double seconds = shape.has_graph() ? share : std::min(share, most_scorer_seconds);
  const auto fit = [=, this, options = evidence.options](Examples examples, const Part& /*earlier*/) {
    nn::Lesson lesson = lesson_of(shape, collector_.trees(examples), for_native_, options.conditions.seed);
    if (std::optional<nn::Network> start = nn::load(inherited_.value_or(Part{}));
        start && start->shape == shape)
      lesson.start = std::move(start);
    return fit_network(std::move(lesson), seconds, options.interrupt);
  };
  return {fmt::format("{} network of round {}", kind_names[static_cast<int>(kind)], rounds_), 0.5 + seconds,
          fit};
}

Candidate BranchingLearner::candidate(const Idea& idea, const Evidence& evidence) {
  proposed_[label(idea)] = idea;
  return {label(idea), [form = idea.form](Examples) { return form.to_part(); }, study(idea.kind, evidence)};
}

Idea BranchingLearner::leader(const Evidence& evidence) const {
  const auto held = proposed_.find(evidence.held);
  return held != proposed_.end() ? held->second : best_;
}

Candidate BranchingLearner::inherit(const Part& earlier, const Evidence& /*evidence*/) {
  if (const std::optional<nn::Network> network = nn::load(earlier)) {
    best_ = {kind_of(network->shape), Form::from_part(earlier)};
    inherited_ = earlier;
  }
  return unchanged(earlier);
}

bool BranchingLearner::has_room(const Evidence& evidence) {
  double all = 0, tree = 0;
  for (const auto& [phase, seconds] : evidence.seconds) {
    all += seconds;
    tree += phase == Phase::tree || phase == Phase::branching ? seconds : 0;
  }
  const bool asked = evidence.options.keeps(name());
  excuse_ = !takes_hooks(evidence.engine) && !asked
                ? "the solves run in the " + evidence.engine + " engine, which takes no advice on branching"
            : tree < least_tree_share * all && !asked ? "the solves spend next to no time in their trees"
                                                      : "";
  return excuse_.empty();
}

/// The native engine's strong branching is far cheaper than SCIP's, so it goes first for either.
void BranchingLearner::clone_expert(const Evidence& evidence, Workbench& workbench, double until) {
  const std::array<std::string, 2> engines{std::string(native_engine().name), ""};
  const Part driver = inherited_.value_or(Form{}.to_part());
  for_native_ = usual_engine(evidence, workbench, until) == native_engine().name;
  samples_ +=
      collector_.collect(driver, std::span(engines).subspan(for_native_ ? 1 : 0), evidence, workbench, until);
  ++rounds_;
  if (inherited_ || !for_native_) return;
  best_.form.towards_cheaper = 1;
  if (seconds_for_children(collector_.trees(evidence.examples)) >= cheap_children_seconds) return;
  // Such trees are deep, their pseudocosts are soon well known, and the time goes into finding the optimum.
  best_.kind = Kind::lean;
  if (collector_.knows_ways_to_optima()) head_for_optimum(best_);
}

void BranchingLearner::run_dagger(const Evidence& evidence, Workbench& workbench, double until) {
  const std::array<std::string, 2> engines{"", std::string(native_engine().name)};
  Part driver = Form{}.to_part();
  driver.tensors.merge(workbench.fit(study(leader(evidence).kind, evidence)).tensors);
  samples_ +=
      collector_.collect(driver, std::span(engines).first(for_native_ ? 1 : 2), evidence, workbench, until);
  ++rounds_;
}

bool BranchingLearner::experiment(const Evidence& evidence, Workbench& workbench, double until) {
  if (!has_room(evidence)) return false;
  if (turns_++ == 0) {
    clone_expert(evidence, workbench, std::midpoint(workbench.now(), until));
    if (samples_ > 0) run_dagger(evidence, workbench, until);
    return true;
  }
  if (samples_ == 0 || (losses_ >= most_losses && best_gain_ < -0.1)) return false;
  if (turns_ == 2 && samples_ < ample_samples) {
    run_dagger(evidence, workbench, until);
    renewed_ = leader(evidence);
    return true;
  }
  Idea idea = leader(evidence);
  if (renewed_ || adjustments_ == most_adjustments || idea.kind == Kind::gcnn || samples_ < fewest_samples)
    return false;
  ++adjustments_;
  const std::optional<Form> form = adjust(idea.form, workbench.fit(study(idea.kind, evidence)),
                                          collector_.trees(evidence.examples), evidence, workbench, until);
  if (form) renewed_ = {idea.kind, *form, adjustments_};
  return true;
}

std::optional<Candidate> BranchingLearner::propose(const Evidence& evidence) {
  if (turns_ == 0 || !has_room(evidence)) return std::nullopt;
  if (samples_ < (evidence.options.keeps(name()) ? 1 : fewest_samples)) {
    excuse_ = "the solves that were recorded had too few nodes to learn from";
    return std::nullopt;
  }
  if (renewed_) return candidate(*std::exchange(renewed_, std::nullopt), evidence);
  while (changes_tried_ < changes.size() && (losses_ < most_losses || !evidence.held.empty())) {
    Idea idea = leader(evidence);
    changes.at(for_native_ ? changes_tried_ : order_in_scip.at(changes_tried_))(idea);
    ++changes_tried_;
    const bool untaught = idea.form.towards_optimum > 0 && !collector_.knows_ways_to_optima();
    if (!untaught && !proposed_.contains(label(idea))) return candidate(idea, evidence);
  }
  return std::nullopt;
}

Candidate BranchingLearner::as_variant(Candidate held, std::string_view variant, const Evidence& evidence) {
  if (samples_ == 0) return held;
  Idea idea = proposed_.contains(held.label) ? proposed_.at(held.label) : best_;
  idea.kind = static_cast<Kind>(std::ranges::find(kind_names, variant) - kind_names.begin());
  return candidate(idea, evidence);
}

void BranchingLearner::observe(const std::string& label, double gain) {
  losses_ = gain > 0.1 ? 0 : losses_ + 1;
  if (gain <= best_gain_) return;
  best_gain_ = gain;
  best_ = proposed_.at(label);
}

}  // namespace dejamip
