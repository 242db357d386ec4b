// Times the pivot kernel and a whole search on each instruction set. The limit to hold the kernel against is
// memcpy over the same bytes, since both must read and write each entry once.
#include <benchmark/benchmark.h>
#include <hwy/targets.h>

#include <cstring>

#include "engines/engine.hpp"
#include "engines/native/lp/problem.hpp"
#include "families/families.hpp"

namespace dejamip::native {
namespace {

void count_traffic(benchmark::State& state, int size) {
  state.SetBytesProcessed(state.iterations() * 2 * sizeof(double) * size * size);
}

void pivot(benchmark::State& state, std::int64_t target) {
  hwy::SetSupportedTargetsForTest(target);
  Workspace workspace;
  const int size = static_cast<int>(state.range(0));
  std::vector<double*> vectors(size);
  for (double*& vector : vectors) vector = workspace.arena.filled(size, 1.0);
  const double *weights = workspace.arena.filled(size, 1e-3), *column = workspace.arena.filled(size, 1e-3);
  double* product = workspace.arena.filled(size, 0.0);
  for ([[maybe_unused]] const auto step : state)
    workspace.kernels.eliminate(vectors.data(), vectors.data(), weights, size, column, product, size);
  count_traffic(state, size);
  state.counters["flops"] = {4.0 * size * size, benchmark::Counter::kIsIterationInvariantRate};
}

/// Moves a block by one cache line, so that it needs no more cache than the kernel does.
void copy_limit(benchmark::State& state) {
  Arena arena;
  const int size = static_cast<int>(state.range(0));
  double* block = arena.filled(size * size + lane_block, 1.0);
  for ([[maybe_unused]] const auto step : state) {
    std::memmove(block, block + lane_block, sizeof(double) * size * size);
    benchmark::ClobberMemory();
  }
  count_traffic(state, size);
}

void search(benchmark::State& state, std::int64_t target) {
  hwy::SetSupportedTargetsForTest(target);
  Model model = generate("knapsack", std::array{30, 100}, 1);
  if (std::exchange(model.maximize, false))
    for (double& cost : model.cost) cost = -cost;
  std::int64_t pivots = 0;
  for ([[maybe_unused]] const auto step : state) {
    Incumbents incumbents(model);
    pivots += native_engine().run({model, incumbents, {.nodes = 100'000}}).counts.at("pivots");
  }
  state.counters["pivots"] = {static_cast<double>(pivots), benchmark::Counter::kIsRate};
}

}  // namespace
}  // namespace dejamip::native

int main(int argc, char** argv) {
  using namespace dejamip::native;
  const auto sizes = [](benchmark::Benchmark* family) { family->Arg(64)->Arg(256)->Arg(1024); };
  std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  targets.push_back(HWY_SCALAR);
  for (const std::int64_t target : targets) {
    hwy::SetSupportedTargetsForTest(target);
    const std::string name = select_kernels().instruction_set;
    if (name != hwy::TargetName(target)) continue;
    sizes(benchmark::RegisterBenchmark("pivot/" + name, pivot, target));
    benchmark::RegisterBenchmark("search/" + name, search, target)->Unit(benchmark::kMillisecond);
  }
  sizes(benchmark::RegisterBenchmark("memmove", copy_limit));
  benchmark::Initialize(&argc, argv);
  benchmark::RunSpecifiedBenchmarks();
}
