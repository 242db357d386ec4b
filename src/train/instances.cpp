#include "train/instances.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <map>

#include "engines/engine.hpp"
#include "files/files.hpp"
#include "io/io.hpp"
#include "model/check.hpp"
#include "policy/hash.hpp"
#include "solve/family.hpp"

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
  const fs::path file = instance.file.parent_path() / (instance_name(instance.file) + ".sol");
  if (!fs::exists(file)) return;
  try {
    std::vector<double> x = read_solution(model, file);
    if (const Violation violation = worst_violation(model, x); !violation.acceptable())
      throw InputError(fmt::format("{} is not feasible: {}", file.string(), violation.describe(model)));
    instance.objective = (model.maximize ? -1 : 1) * model.objective(x);
    instance.solution = std::move(x);
    instance.settled = true;
  } catch (const InputError& error) {
    log(fmt::format("warning: ignoring a solution: {}", error.what()));
  }
}

}  // namespace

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
          fmt::format("there is no .mps, .lp, .mps.gz or .lp.gz file directly in {}", input.string()));
  }
  std::ranges::sort(
      files, [](const fs::path& a, const fs::path& b) { return strverscmp(a.c_str(), b.c_str()) < 0; });
  return files;
}

Screened screen(std::span<const fs::path> files, const Log& log,
                const std::function<bool(int, double)>& enough) {
  std::vector<Instance> instances;
  std::vector<Summary> summaries;
  std::map<std::uint64_t, std::string> seen;
  double size = 0;
  for (auto file = files.rbegin(); file != files.rend(); ++file) {
    if (enough && enough(instances.size(), size)) {
      log(fmt::format("Using the newest {} of {} files", instances.size(), files.size()));
      break;
    }
    try {
      const Model model = read_model(*file);
      Instance instance{*file, hash_of(read_file(*file))};
      const auto [first, fresh] =
          seen.try_emplace(model.is_plain() ? content_hash(model) : instance.hash, file->string());
      if (!fresh)
        throw InputError(fmt::format("{} holds the same model as {}", file->string(), first->second));
      for (const Engine* engine : engines())
        if (!engine->supports(model)) instance.unfit_engines.emplace_back(engine->name);
      read_label(model, instance, log);
      size += model.column_count() + model.row_count();
      summaries.push_back(summarize(model));
      instances.push_back(std::move(instance));
    } catch (const InputError& error) {
      log(fmt::format("warning: skipping a file: {}", error.what()));
    }
  }
  std::ranges::reverse(instances);
  return {std::move(instances), describe_family(summaries)};
}

bool enough_to_train(int count, double size) { return count >= 200 || (count >= 10 && size >= 5e6); }

}  // namespace dejamip
