#include "lookalike/lookalike.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "files/files.hpp"
#include "io/io.hpp"
#include "lookalike/sampler.hpp"
#include "policy/hash.hpp"

namespace dejamip::lookalike {
namespace {

namespace fs = std::filesystem;

constexpr int most_rejections_in_a_row = 40, real_solves = 2;
/// A sample is trivial if its proof takes less than this share of the time of the quickest real instance.
constexpr double trivial_share = 0.05;
/// Shorter times say little about hardness.
constexpr double least_telling_seconds = 0.2;

fs::path file_of(const Order& order, int number, std::string_view ending) {
  return order.folder / fmt::format("{}{:04}{}", synthetic_prefix, number, ending);
}

void require_room(const Order& order) {
  std::error_code ignored;
  for (int number = 1; number <= order.count; ++number)
    for (const char* ending : {".mps", ".sol"})
      if (const fs::path file = file_of(order, number, ending); fs::exists(file, ignored))
        throw InputError(fmt::format("{} is in the way; remove it, or choose another folder", file.string()));
}

std::set<std::uint64_t> fingerprints(const Variation& variation) {
  std::set<std::uint64_t> hashes;
  std::vector<double> numbers = numbers_of(variation.newest);
  for (std::size_t k = 0; k < variation.files.size(); ++k) {
    for (const auto& [values, places] : variation.quantities)
      for (const auto& [place, sign] : places) numbers[place] = sign * values[k] + 0.0;
    hashes.insert(hash_of(numbers));
  }
  return hashes;
}

/// What the brief solve makes of real instances.
struct Yardstick {
  double seconds = infinity;
  bool finds_solutions = true;

  Yardstick(const Variation& variation, const Order& order) {
    for (const fs::path& file : std::span(variation.files).first(real_solves)) {
      const Result result = order.solve(read_model(file));
      seconds = std::min(seconds, result.seconds);
      finds_solutions &= result.objective || result.status != Status::time_limit;
    }
    if (!finds_solutions)
      order.log(
          "warning: a real instance has no solution within the time limit, so samples are kept without "
          "one, and may be infeasible; a longer --time-limit tells");
  }

  /// The count that a sample with this result adds to, or null if it is fit to keep.
  [[nodiscard]] int Tally::* fault(const Result& result) const {
    if (result.status == Status::infeasible || result.status == Status::unbounded) return &Tally::unsolvable;
    if (!result.objective && finds_solutions) return &Tally::unsolved;
    const bool trivial = result.status == Status::optimal && seconds >= least_telling_seconds &&
                         result.seconds < trivial_share * seconds;
    return trivial ? &Tally::trivial : nullptr;
  }
};

void keep(Model model, const Result& result, const Order& order, Tally& tally) {
  const fs::path file = file_of(order, ++tally.written, ".mps");
  model.name = instance_name(file);
  write_model(model, file);
  if (result.status == Status::optimal) {
    write_solution(model, result.solutions.front(), file_of(order, tally.written, ".sol"));
    ++tally.labelled;
  }
  order.log(fmt::format("{}: {} after {:.2f} s and {} nodes", file.string(), to_string(result.status),
                        result.seconds, result.nodes));
}

}  // namespace

std::string Tally::rejections() const {
  return fmt::format("{} infeasible or unbounded, {} without a solution in time, {} trivial, {} repeated",
                     unsolvable, unsolved, trivial, repeated);
}

Tally make_lookalikes(std::vector<fs::path> files, const Order& order) {
  require_room(order);
  std::erase_if(files, is_synthetic);
  const Variation variation = Variation::among(files, order.log);
  order.log(fmt::format("{} distinct numbers vary among {} instances", variation.quantities.size(),
                        variation.files.size()));
  make_folder(order.folder);
  const Sampler sampler(variation);
  const Yardstick yardstick(variation, order);
  std::set<std::uint64_t> seen = fingerprints(variation);
  generators::Random random(order.seed);

  Tally tally;
  double boldness = 1;
  for (int in_a_row = 0; tally.written < order.count; ++in_a_row) {
    if (in_a_row == most_rejections_in_a_row)
      throw InputError(fmt::format("{} samples in a row were rejected, with {} of {} written. In all: {}",
                                   in_a_row, tally.written, order.count, tally.rejections()));
    Model model = sampler.draw(random, boldness);
    int Tally::* fault = &Tally::repeated;
    if (seen.insert(hash_of(numbers_of(model))).second) {
      const Result result = order.solve(model);
      tally.interrupted = result.status == Status::interrupted;
      if (tally.interrupted) break;
      fault = yardstick.fault(result);
      if (fault == nullptr) keep(std::move(model), result, order, tally);
    }
    if (fault == nullptr) in_a_row = -1;
    if (fault != nullptr) ++(tally.*fault);
    // Samples nearer to a real instance are likelier to be fit, and likelier to repeat it.
    boldness = std::min(1.0, boldness * (fault == nullptr || fault == &Tally::repeated ? 1.25 : 0.7));
  }
  return tally;
}

}  // namespace dejamip::lookalike
