// The ADMM expert against simplex strong branching on all the candidates of a node, as the LP grows.
#include <fmt/ranges.h>

#include "families/families.hpp"
#include "techniques/branching/admm_expert.hpp"
#include "watch.hpp"

namespace dejamip::branching {
namespace {

constexpr int nodes_between_samples = 4;
constexpr unsigned first_seed = 7000, most_instances = 10;

struct Case {
  const char* family;
  std::vector<int> size;
  int samples;
};

/// With no presolve and no cuts, so that both engines see the same LP.
std::vector<Sample> samples_of(const Engine& engine, const Case& each, int wanted) {
  std::vector<Sample> samples;
  std::atomic<bool> done = false;
  for (unsigned seed = first_seed; !done && seed < first_seed + most_instances; ++seed) {
    int nodes = 0;
    Onlooker onlooker;
    onlooker.on_node = [&](BranchNode& node) {
      if (done || nodes++ % nodes_between_samples != 0) return;
      Sample sample = exact_sample(node);
      sample.parent = parent_of(node.lp(), sample.tried);
      if (!sample.scores.empty()) samples.push_back(std::move(sample));
      done = samples.size() == wanted;
    };
    const Settings bare{{"presolve", "off"},
                        {"presolving", "off"},
                        {"cuts", "off"},
                        {"separating", "off"},
                        {"heuristics", &engine == &scip_engine() ? "fast" : "few"},
                        {"restarts", "off"}};
    watch(engine, generate(each.family, each.size, seed), bare, Deadline().or_when(done), onlooker);
  }
  return samples;
}

double mean(std::span<const Sample> samples, auto of) {
  double sum = 0;
  for (const Sample& sample : samples) sum += of(sample);
  return sum / samples.size();
}

void compare(const Case& each) {
  std::vector<Sample> samples = samples_of(native_engine(), each, each.samples);
  std::vector<Sample*> pointers;
  pointers.reserve(samples.size());
  for (Sample& sample : samples) pointers.push_back(&sample);
  const AdmmTrial trial = judge_admm(ask_admm_expert(pointers, Deadline()), pointers);
  const auto tried = [](const Sample& sample) { return sample.tried.size(); };
  const double candidates = mean(samples, tried);
  const std::vector<Sample> in_scip = samples_of(scip_engine(), each, 1 + each.samples / 5);
  const double scip_seconds = mean(in_scip, [](const Sample& sample) { return sample.expert_seconds; });
  fmt::print("{:9} {:>10} {:5} {:5.0f} {:5.0f} {:5.0f} {:8.3f} {:8.3f} {:8.3f} {:7.3f}\n", each.family,
             fmt::format("{}", fmt::join(each.size, "x")), samples.size(),
             mean(samples, [](const Sample& sample) { return sample.parent->row_count(); }),
             mean(samples, [](const Sample& sample) { return sample.parent->column_count(); }), candidates,
             1e3 * trial.simplex_seconds / candidates, 1e3 * scip_seconds / mean(in_scip, tried),
             1e3 * trial.admm_seconds / candidates, trial.quality);
  std::fflush(stdout);
}

}  // namespace
}  // namespace dejamip::branching

int main() try {
  using namespace dejamip::branching;
  fmt::print("Milliseconds for a candidate, and the exact score of ADMM's choice over the best\n");
  fmt::print("family          size nodes  rows  cols cands   native     SCIP     ADMM quality\n");
  for (const Case& each : {Case{"setcover", {250, 500}, 20}, Case{"setcover", {500, 1000}, 20},
                           Case{"setcover", {1000, 1000}, 15}, Case{"setcover", {2000, 2000}, 5},
                           Case{"auctions", {100, 500}, 20}, Case{"auctions", {200, 1000}, 15},
                           Case{"indset", {500}, 10}, Case{"facility", {50, 50}, 10}})
    compare(each);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
