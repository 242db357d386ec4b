#include "techniques/branching/collector.hpp"

#include <fmt/ranges.h>

#include <numeric>
#include <ranges>

#include "policy/hash.hpp"
#include "techniques/branching/admm_expert.hpp"
#include "techniques/branching/recorder.hpp"

namespace dejamip::branching {
namespace {

/// A round ends once it has so many candidates, or scored nodes from enough solves.
constexpr double enough_candidates = 3e5, enough_nodes = 700;
/// Numbers in the graphs of all rounds together. One round may take half of what is left.
constexpr double most_bulk = 8e7;
constexpr double shortest_solve = 0.25, fewest_solves = 12, fewest_whole_solves = 4, most_passes = 3;
constexpr int pilot_samples = 4;
/// libtorch takes this long for the smallest LP, and to start.
constexpr double least_admm_seconds = 3e-3, admm_start_seconds = 1;
/// Passing the LPs on and starting libtorch for each batch add about half to its time.
constexpr double admm_overhead = 1.5, least_admm_quality = 0.8;

bool suits_admm(const Sample* sample) {
  return sample->parent &&
         std::min(sample->parent->row_count(), sample->parent->column_count()) <= nn::largest_admm_side;
}

/// Its name tells these samples from any others.
Part ask_once(std::span<Sample* const> samples, const Deadline& deadline, Workbench& workbench) {
  std::string inputs;
  for (const Sample* sample : samples)
    inputs += fmt::format("{} ", fmt::join(sample->parent.value().fractions, " "));
  return workbench.once(fmt::format("run the ADMM expert on batch {:x}", hash_of(inputs)),
                        [&] { return ask_admm_expert(samples, deadline); });
}

}  // namespace

std::vector<const Tree*> Collector::trees(Examples examples) const {
  std::vector<const Tree*> chosen;
  for (const Instance* example : examples)
    if (const auto found = trees_.find(example); found != trees_.end())
      for (const Tree& tree : found->second) chosen.push_back(&tree);
  return chosen;
}

Experiment Collector::order(const Part& driver, const std::string& engine, const Evidence& evidence,
                            double cap, double bulk) {
  // Every other solve heads for a known solution, which teaches the way there however short the solve is.
  const bool heads = solves_++ % 2 == 1;
  const Instance* instance =
      std::ranges::min(evidence.examples | std::views::reverse, {}, [&](const Instance* example) {
        const auto [plain, heading] = visits_[example];
        return heads ? std::tuple(example->solution.empty(), heading, plain)
                     : std::tuple(false, plain + heading, 0);
      });
  const int pass = visits_[instance][0] + visits_[instance][1];
  ++visits_[instance][heads];
  Order order{.head_start = cap / 4, .bulk = bulk, .optimum = instance->solution, .heads_for_optimum = heads};
  if (const auto admm = admm_seconds_.find(engine); admm == admm_seconds_.end()) {
    order.parents = pilot_samples;
  } else if (admm->second > 0) {
    order.probes = false;
    order.parents = static_cast<int>(std::ceil(cap / admm->second));
  }
  Experiment experiment{.instance = instance,
                        .part = driver,
                        .cap = cap,
                        .seed = static_cast<unsigned>(pass),
                        .engine = engine};
  order.store(experiment.part);
  return experiment;
}

void Collector::choose_expert(const std::string& engine, std::vector<Sample*> samples,
                              const Evidence& evidence, Workbench& workbench) {
  std::erase_if(samples, [](const Sample* sample) { return sample->scores.empty(); });
  samples.resize(std::min<std::size_t>(samples.size(), pilot_samples));
  if (samples.empty()) return;
  double& admm_seconds = admm_seconds_[engine];
  double seconds = 0;
  for (const Sample* sample : samples) seconds += sample->expert_seconds;
  if (seconds < least_admm_seconds * samples.size()) return;
  const Deadline deadline = evidence.options.interrupt.within(admm_start_seconds + seconds);
  const AdmmTrial trial = judge_admm(ask_once(samples, deadline, workbench), samples);
  if (admm_overhead * trial.admm_seconds >= trial.simplex_seconds || trial.quality < least_admm_quality)
    return;
  admm_seconds = trial.admm_seconds;
  workbench.say(fmt::format("the ADMM expert takes {:.2g} s for a node, and the simplex method {:.2g} s",
                            trial.admm_seconds, trial.simplex_seconds));
}

int Collector::take(const std::string& engine, std::span<const Experiment> experiments,
                    std::span<const Run> runs, const Evidence& evidence, Workbench& workbench) {
  std::vector<Sample*> samples;
  for (int k = 0; k < runs.size(); ++k) {
    if (runs[k].notes.empty()) continue;
    for (const Part& note : Policy::decode(runs[k].notes, "a run's notes").parts) {
      if (note.name != part_name) continue;
      for (Tree& tree : trees_of(note)) {
        if (tree.root) bulk_ += nn::bulk_of(*tree.root);
        for (Sample& sample : trees_[experiments[k].instance].emplace_back(std::move(tree)).samples)
          samples.push_back(&sample);
      }
    }
  }
  std::vector<Sample*> parents;
  std::ranges::copy_if(samples, std::back_inserter(parents), suits_admm);
  if (parents.empty() &&
      std::ranges::any_of(samples, [](const Sample* sample) { return sample->parent.has_value(); })) {
    admm_seconds_[engine] = 0;
  } else if (!admm_seconds_.contains(engine)) {
    choose_expert(engine, parents, evidence, workbench);
  } else if (!parents.empty()) {
    const double allowed = admm_start_seconds + 3 * admm_seconds_[engine] * parents.size();
    const Part answer = ask_once(parents, evidence.options.interrupt.within(allowed), workbench);
    if (take_admm_scores(answer, parents) == infinity) admm_seconds_[engine] = 0;
  }
  int scored = 0;
  for (Sample* sample : samples) {
    sample->parent.reset();
    scored += !sample->scores.empty();
    guided_ += !sample->ups.empty();
    candidates_ += sample->features.rows;
    bulk_ += sample->bulk();
  }
  return scored;
}

int Collector::collect(const Part& driver, std::span<const std::string> engines, const Evidence& evidence,
                       Workbench& workbench, double until) {
  const double start = workbench.now(), core_seconds = (until - start) * workbench.slots();
  const double examples = evidence.examples.size();
  // Whole solves show the deep nodes and the late incumbents that many beginnings would not.
  const double whole = 2 * evidence.typical_seconds;
  const double usual =
      std::max(core_seconds / examples,
               fewest_whole_solves * whole < core_seconds ? whole : core_seconds / fewest_solves);
  const double enough = candidates_ + enough_candidates, bulk_end = std::midpoint(bulk_, most_bulk);
  double cap = std::min(std::max(usual, shortest_solve), workbench.horizon());
  int scored = 0, solves = 0, misses = 0;
  while (!engines.empty() && candidates_ < enough && solves < most_passes * examples &&
         (scored < enough_nodes || solves < fewest_solves)) {
    const double left = until - workbench.now();
    if (solves > 0 && left < cap / 2) break;
    const double bulk =
        std::max(0.0, bulk_end - bulk_) / std::max(2.0, std::min(examples, left / cap) * workbench.slots());
    std::vector<Experiment> experiments;
    while (experiments.size() < workbench.slots() * (workbench.slots() > 1 && left > 4 * cap ? 2 : 1))
      experiments.push_back(order(driver, engines.front(), evidence, std::clamp(left, cap / 2, cap), bulk));
    const std::vector<Run> runs = workbench.run(experiments);
    const int added = take(engines.front(), experiments, runs, evidence, workbench);
    solves += static_cast<int>(runs.size());
    scored += added;
    if (added > 0) {
      misses = 0;
      continue;
    }
    // A root that outlasts the cap needs a longer one, or another engine. A few that need no tree say little.
    const bool finished = std::ranges::all_of(runs, &Run::finished);
    misses += finished ? static_cast<int>(runs.size()) : 3;
    if (!finished) cap = std::min(2 * cap, workbench.horizon());
    if (misses < 6) continue;
    engines = engines.subspan(1);
    misses = 0;
  }
  workbench.say(fmt::format("{} nodes from {} solves, in {:.3g} s", scored, solves, workbench.now() - start));
  return scored;
}

}  // namespace dejamip::branching
