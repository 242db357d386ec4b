#include "techniques/decomposition/learner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "engines/branch_and_price.hpp"
#include "reformulate/blocks/features.hpp"
#include "train/workbench.hpp"

namespace dejamip {
namespace {

using decomposing::Contest;
using decomposing::Habit;

constexpr std::size_t most_rules = 3, most_graph_nonzeros = 1'000'000;
/// The most promising rule is always raced. Another needs this belief, and so does a place in the probe.
constexpr double least_belief = 0.1;
/// A rule that is this near to not decomposing, on the whole, may well win on some instances and lose on
/// others.
constexpr double close_gain = 0.7;
constexpr std::size_t most_contests = 40, most_collected = 12;
constexpr int fewest_of_each_winner = 3, points_per_row = 6;

constexpr std::string_view never = "never";

Candidate by_rule(const std::string& rule) {
  return {rule, [part = (rule == never ? Habit{} : Habit{{rule}}).to_part()](Examples) { return part; }};
}

bool decomposes(const Evidence& evidence) { return evidence.engine == decomposition_engine().name; }

std::vector<int> inverse(const std::vector<int>& places) {
  std::vector<int> origins(places.empty() ? 0 : std::ranges::max(places) + 1, Match::absent);
  for (int k = 0; k < places.size(); ++k)
    if (places[k] != Match::absent) origins[places[k]] = k;
  return origins;
}

}  // namespace

void DecompositionLearner::survey(const Evidence& evidence) {
  if (std::exchange(surveyed_, true)) return;
  const std::string& engine = evidence.options.conditions.engine;
  excuse_ = "another engine was asked for";
  if (engine != "auto" && engine != decomposition_engine().name) return;
  shares_layout_ = readings_->settle_layout(evidence.examples);
  const Model& model = readings_->reference();
  const blocks::Detection detection{.quick = model.rows.nonzeros() > most_graph_nonzeros,
                                    .most_master_rows = most_master_rows};
  for (const JudgedCandidate& candidate :
       Selector::standard().rank(model, blocks::detect(model, detection), evidence.options.time_limit)) {
    if (rules_.empty()) belief_ = candidate.belief;
    // A graph is cut afresh in each instance, with no promise of a like result, so that must look good
    // beforehand.
    const bool first = rules_.empty() &&
                       (candidate.detector < blocks::Detector::staircase || evidence.options.keeps(name()));
    if (rules_.size() < most_rules && (first || candidate.belief >= least_belief))
      rules_.push_back(candidate.rule);
  }
  excuse_ = rules_.empty() ? "no promising blocks were found" : "";
}

bool DecompositionLearner::insists_on(std::string_view variant, const Evidence& evidence) const {
  return std::ranges::count(evidence.options.keep, fmt::format("{}.{}", name(), variant)) > 0;
}

const std::string& DecompositionLearner::best_rule() const {
  return *std::ranges::max_element(rules_, {}, [&](const std::string& rule) {
    return gains_.contains(rule) ? gains_.at(rule) : -infinity;
  });
}

Candidate DecompositionLearner::with_columns(const std::string& rule, bool with_points) const {
  const auto fit = [=, this](Examples examples) {
    const int rows = readings_->reference().row_count();
    std::vector<ColumnStart> starts;
    for (const Instance* example : examples | std::views::reverse) {
      const auto note = std::ranges::find(example->notes, name(), &Part::name);
      const Reading* reading =
          note == example->notes.end() || note->tensors.empty() ? nullptr : readings_->read(*example);
      if (reading != nullptr)
        starts.push_back(
            decomposing::renumbered(Habit::from_part(*note).start,
                                    {inverse(reading->match.columns), inverse(reading->match.rows)}, rows));
    }
    if (!inherited_.duals.empty()) starts.push_back(inherited_);
    Habit habit{{rule}};
    if (starts.empty()) return habit.to_part();
    habit.layout = readings_->layout();
    habit.start.duals.resize(rows);
    const int most = with_points ? points_per_row * starts.front().points.size() : 0;
    for (const auto& [points, duals] : starts) {
      for (int i = 0; i < rows; ++i) habit.start.duals[i] += duals[i] / starts.size();
      for (int k = 0; k < points.size() && habit.start.points.size() < most; ++k)
        habit.start.points.append(points[k]);
    }
    return habit.to_part();
  };
  return {rule + (with_points ? ", from past columns" : ", from past duals"), fit};
}

Candidate DecompositionLearner::with_selector(const Evidence& evidence) const {
  const auto fit = [this, interrupt = evidence.options.interrupt](Examples examples, const Part&) {
    Part forests;
    decomposing::fit_selector(known_of(contests_, examples), false, interrupt).store(forests);
    return forests;
  };
  return {"chosen for each instance", [part = Habit{rules_}.to_part()](Examples) { return part; },
          Study{"selector", 0.5, fit}};
}

Candidate DecompositionLearner::inherit(const Part& earlier, const Evidence& evidence) {
  const Habit habit = Habit::from_part(earlier);
  survey(evidence);
  const std::optional<Match> found = shares_layout_ && habit.layout && !habit.rules.empty()
                                         ? match(*habit.layout, readings_->reference())
                                         : std::nullopt;
  if (!found) return unchanged(earlier);
  inherited_ = decomposing::renumbered(habit.start, *found, readings_->reference().row_count());
  collected_ = true;
  return with_columns(habit.rules.front(), habit.start.points.size() > 0);
}

std::vector<Candidate> DecompositionLearner::openers(const Evidence& evidence) {
  survey(evidence);
  if (rules_.empty() || belief_ < least_belief) return {};
  return {by_rule(rules_.front())};
}

std::optional<Collection> DecompositionLearner::collect(const Evidence& evidence) {
  survey(evidence);
  const bool wanted = decomposes(evidence) || insists_on("columns", evidence);
  if (rules_.empty() || !shares_layout_ || !wanted || std::exchange(collected_, true)) return std::nullopt;
  const Examples newest = evidence.examples.last(std::min(most_collected, evidence.examples.size()));
  return Collection{{newest.rbegin(), newest.rend()}, by_rule(best_rule())};
}

bool DecompositionLearner::experiment(const Evidence& evidence, Workbench& workbench, double until) {
  if (rules_.empty() || evidence.options.conditions.engine != "auto") return false;
  // The race that says how near they are is against whichever of the two the best policy does not do.
  const auto raced = gains_.find(decomposes(evidence) ? std::string(never) : best_rule());
  const bool near = raced != gains_.end() && std::abs(raced->second) < close_gain;
  if (!(near || insists_on("selector", evidence)) || std::exchange(contested_, true)) return false;
  const double cap = std::min(workbench.horizon(), 1 + 3 * evidence.typical_seconds);
  for (const Instance* example : evidence.examples | std::views::reverse) {
    if (contests_.size() == most_contests || workbench.now() >= until) break;
    const std::optional<Model> model = model_of(*example);
    if (!model) continue;
    std::vector<Experiment> experiments{{example, Habit{}.to_part(), cap}};
    Contest contest;
    for (const blocks::Candidate& candidate : decomposing::follow_rules(*model, rules_)) {
      experiments.push_back({example, Habit{{candidate.rule}}.to_part(), cap});
      contest.entries.push_back({blocks::describe_candidate(*model, candidate, cap)});
    }
    std::vector<Run> runs = workbench.run(experiments);
    contest.ordinary = std::move(runs[0]);
    for (std::size_t k = 1; k < runs.size(); ++k) contest.entries[k - 1].run = std::move(runs[k]);
    contests_[example] = std::move(contest);
  }
  return true;
}

bool DecompositionLearner::winner_varies() const {
  const auto won = std::ranges::count_if(contests_ | std::views::values, &Contest::won);
  return std::min<std::ptrdiff_t>(won, std::ssize(contests_) - won) >= fewest_of_each_winner;
}

std::optional<Candidate> DecompositionLearner::propose(const Evidence& evidence) {
  survey(evidence);
  if (rules_.empty()) return std::nullopt;
  std::vector<Candidate> ideas;
  std::ranges::transform(rules_, std::back_inserter(ideas), by_rule);
  if (collected_)
    for (const bool with_points : {true, false}) ideas.push_back(with_columns(best_rule(), with_points));
  if (decomposes(evidence) && evidence.options.conditions.engine == "auto")
    ideas.push_back(by_rule(std::string(never)));
  if (winner_varies()) ideas.push_back(with_selector(evidence));
  for (Candidate& idea : ideas)
    if (idea.label != evidence.held && proposed_.insert(idea.label).second) return std::move(idea);
  return std::nullopt;
}

Candidate DecompositionLearner::as_variant(Candidate candidate, std::string_view variant,
                                           const Evidence& evidence) {
  if (rules_.empty()) return candidate;
  return variant == "columns" ? with_columns(best_rule(), true) : with_selector(evidence);
}

}  // namespace dejamip
