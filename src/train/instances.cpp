#include "train/instances.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "engines/engine.hpp"
#include "files/files.hpp"
#include "io/io.hpp"
#include "policy/hash.hpp"
#include "solve/family.hpp"
#include "solve/quadratic/selector.hpp"
#include "solve/validate.hpp"
#include "train/pool.hpp"

namespace dejamip {
namespace {

namespace fs = std::filesystem;

/// The same for one plain model in any file format.
std::uint64_t content_hash(const Model& model) {
  std::vector<double> matrix{model.offset, model.maximize ? 1.0 : 0.0};
  for (const ColumnType type : model.type) matrix.push_back(static_cast<int>(type));
  std::uint64_t hash = hash_of(matrix);
  for (int i = 0; i < model.row_count(); ++i) {
    matrix.clear();
    for (const auto& [column, value] : model.rows[i]) matrix.insert(matrix.end(), {1.0 * column, value});
    hash = hash_of(matrix, hash);
  }
  for (const auto* numbers : {&model.cost, &model.lower, &model.upper, &model.row_lower, &model.row_upper})
    hash = hash_of(*numbers, hash);
  return hash;
}

void read_label(const Model& model, Instance& instance, const Log& log) {
  const fs::path file = label_file(instance.file);
  if (file.empty()) return;
  try {
    std::string discrepancy;
    std::vector<double> x = read_solution(model, file, &discrepancy);
    if (const std::optional<std::string> violation = round_and_check(model, x))
      throw InputError(fmt::format("{} is not feasible: {}", file.string(), *violation));
    instance.objective = (model.maximize ? -1 : 1) * model.objective(x);
    instance.pool = {pooled_form(model, x)};
    instance.solution = std::move(x);
    // A cut-off file or another day's may be feasible too, but is no reason to skip a solve.
    instance.settled = discrepancy.empty();
    if (!instance.settled) log(fmt::format("warning: {}; it may be cut off or another model's", discrepancy));
  } catch (const InputError& error) {
    log(fmt::format("warning: ignoring a solution: {}", error.what()));
  }
}

std::optional<std::string> find_mixture(std::span<const Instance> instances,
                                        std::span<const Summary> summaries) {
  const Part typical = describe_typical(summaries);
  std::string example;
  int strangers = 0;
  for (std::size_t k = 0; k < instances.size(); ++k)
    if (const auto mismatch = family_mismatch(typical, summaries[k]); mismatch && ++strangers == 1)
      example = fmt::format("{}: {}", instances[k].file.string(), *mismatch);
  if (strangers == 0) return std::nullopt;
  return fmt::format(
      "the files mix families, and a policy for each would do better. Unlike the typical one: {} of {}, such "
      "as {}",
      strangers, instances.size(), example);
}

}  // namespace

fs::path label_file(const fs::path& model) {
  std::error_code ignored;
  for (const char* ending : {".sol", ".sol.gz"})
    if (fs::path file = model.parent_path() / (instance_name(model) + ending); fs::exists(file, ignored))
      return file;
  return {};
}

std::vector<fs::path> list_model_files(std::span<const fs::path> inputs) {
  std::vector<fs::path> files;
  for (const fs::path& input : inputs) {
    std::error_code error;
    const std::size_t before = files.size();
    if (fs::is_directory(input, error)) {
      for (const fs::path& file : fs::directory_iterator(input, error))
        if (is_model_file(file) && !file.filename().string().starts_with('.')) files.push_back(file);
    } else if (!error) {
      files.push_back(input);
    }
    if (error) throw InputError(fmt::format("cannot read {}: {}", input.string(), error.message()));
    if (files.size() == before)
      throw InputError(
          fmt::format("there is no .mps, .lp, .mps.gz or .lp.gz file directly in {}; "
                      "subfolders are read only if they are named, as in {}",
                      input.string(), (input / "*/").string()));
  }
  std::ranges::sort(
      files, [](const fs::path& a, const fs::path& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  std::ranges::stable_partition(files, is_synthetic);
  return files;
}

Screened screen(std::span<const fs::path> files, const Log& log,
                const std::function<bool(int, double)>& enough) {
  std::vector<Instance> instances;
  std::vector<Summary> summaries;
  std::map<std::uint64_t, std::string> seen;
  double size = 0;
  int ambiguous = 0;
  for (auto file = files.rbegin(); file != files.rend(); ++file) {
    if (enough && enough(instances.size(), size)) {
      log(fmt::format("Using the newest {} of {} files", instances.size(), files.size()));
      break;
    }
    try {
      std::vector<std::string> warnings;
      const Model model = read_model(*file, &warnings);
      // One program wrote them all, as a rule, so the first file's warnings stand for the rest.
      if (!warnings.empty() && ++ambiguous == 1)
        for (const std::string& warning : warnings) log("warning: " + warning);
      Instance instance{*file, hash_of(read_file(*file))};
      const auto [first, fresh] =
          seen.try_emplace(model.is_plain() ? content_hash(model) : instance.hash, file->string());
      if (!fresh)
        throw InputError(fmt::format("{} holds the same model as {}", file->string(), first->second));
      for (const Engine* engine : engines())
        if (!can_take(*engine, model)) instance.unfit_engines.emplace_back(engine->name);
      read_label(model, instance, log);
      size += model.column_count() + model.row_count();
      summaries.push_back(summarize(model));
      instances.push_back(std::move(instance));
    } catch (const InputError& error) {
      log(fmt::format("warning: skipping a file: {}", error.what()));
    }
  }
  if (ambiguous > 1)
    log(fmt::format("warning: {} files in all were read with warnings, which `dejamip inspect` shows",
                    ambiguous));
  std::optional<std::string> mixture = find_mixture(instances, summaries);
  // Synthetic instances come last here. They lie among the real ones, and would make the range look surer.
  const auto real =
      std::ranges::count_if(instances, [](const Instance& one) { return !is_synthetic(one.file); });
  if (real > 0) summaries.resize(real);
  std::ranges::reverse(instances);
  return {std::move(instances), describe_family(summaries), std::move(mixture)};
}

bool enough_to_train(int count, double size) { return count >= 200 || (count >= 10 && size >= 5e6); }

}  // namespace dejamip
