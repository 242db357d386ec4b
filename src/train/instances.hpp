#pragma once
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "jobs/job.hpp"
#include "policy/policy.hpp"

namespace dejamip {

using Log = std::function<void(std::string_view line)>;

/// A file that could be read, and the best that is known of it. The model itself is not kept.
struct Instance {
  std::filesystem::path file;
  std::uint64_t hash = 0;                  ///< Of the file's bytes.
  std::vector<std::string> unfit_engines;  ///< Those that do not support it.

  std::vector<double> solution;  ///< Checked, or empty.
  double objective = infinity;   ///< Of that solution, in the minimisation with the constant.
  bool settled = false;          ///< The solution is a proven optimum or the user's label.
  std::vector<Pseudocost> pseudocosts;
  std::vector<Pooled> pool;    ///< The best solutions that any run has found, best first.
  Relaxation relaxation;       ///< Known after a collecting solve.
  std::set<int> binding_rows;  ///< In any collecting solve.
  std::vector<Part> notes;     ///< What the recorders of collecting solves have made, oldest first.

  [[nodiscard]] std::string name() const { return file.filename().string(); }
  [[nodiscard]] Job job(const Policy& policy, const Conditions& conditions, double cap) const {
    return {file.string(), hash, policy == Policy{} ? "" : policy.encode(), conditions, cap};
  }
};

/// The given files, and the model files directly in the given folders, oldest first: in order of name, with
/// numbers compared by value, but synthetic ones before all real ones. Throws InputError for a path that is
/// missing or a folder with no model.
[[nodiscard]] std::vector<std::filesystem::path> list_model_files(
    std::span<const std::filesystem::path> inputs);

/// The solution NAME.sol or NAME.sol.gz beside a model, or an empty path.
[[nodiscard]] std::filesystem::path label_file(const std::filesystem::path& model);

struct Screened {
  std::vector<Instance> instances;  ///< Oldest first.
  Part family;
  std::optional<std::string> mixture;  ///< Says so if the instances are not of one family.
};

/// Reads each file, newest first and one at a time, with its label if it has one.
/// What cannot be read, and a repeat of another model, is reported and left out.
/// `enough` is given how many are in hand and their rows and columns in all, and may end the reading.
[[nodiscard]] Screened screen(std::span<const std::filesystem::path> files, const Log& log,
                              const std::function<bool(int count, double size)>& enough = {});

/// Where training stops reading, so that its time and memory do not grow with the folder.
[[nodiscard]] bool enough_to_train(int count, double size);

}  // namespace dejamip
