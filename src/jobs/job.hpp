#pragma once
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "dejamip/result.hpp"
#include "engines/engine.hpp"
#include "model/relaxation.hpp"

namespace dejamip {

/// What all the solves of one training or benchmark have in common.
struct Conditions {
  double gap = 1e-4;
  int threads = 1;
  unsigned seed = 0;
  std::int64_t memory_bytes = unlimited;
  /// Times SCIP or HiGHS alone. The policy may choose between them, set them up and give them starts.
  bool peer = false;
  /// As in SolveOptions: they overrule the policy.
  std::string engine = "auto";
  Settings settings;

  [[nodiscard]] std::string describe() const;
};

/// One solve, as a value. Everything but the file's name goes into the hash that names its result.
struct Job {
  std::string file;
  std::uint64_t file_hash = 0;
  std::string policy;  ///< The bytes of a policy file, or none.
  Conditions conditions;
  double cap = infinity;     ///< The time limit.
  bool recording = false;    ///< Asks for the run's pool, relaxation and binding rows.
  double cutoff = infinity;  ///< As in SolveOptions.
};

/// A solution as a learner needs it: by the values of its integer columns, in their order.
struct Pooled {
  double objective;
  std::vector<float> integers;
};

enum class Ending { returned, rejected, crashed, out_of_memory, overran };

/// What came of a job. Objectives and bounds are those of the minimisation, with the constant, and are
/// infinite where there is none.
struct Run {
  Ending ending = Ending::returned;
  std::string message;  ///< Why it did not return.
  double cap = infinity;
  double seconds = 0;                   ///< From the start of its process to the end.
  double processor_seconds = infinity;  ///< Less than that if the machine kept it waiting.

  Status status = Status::time_limit;
  bool maximize = false;
  double objective = infinity, bound = -infinity, gap = infinity;
  double explored = 0;
  std::int64_t nodes = 0;
  std::string engine;
  std::vector<std::pair<double, double>> trace;  ///< The time and the objective of each incumbent.
  std::map<Phase, double> phase_seconds;
  std::vector<double> solution;
  std::vector<Pseudocost> pseudocosts;
  std::vector<Pooled> pool;  ///< Best first. Without `recording`, the best alone.
  Relaxation relaxation;
  std::vector<int> binding_rows;
  std::string notes;  ///< The parts that the recorders made, as the bytes of a policy; or none.

  /// True if it proved its answer.
  [[nodiscard]] bool finished() const {
    return ending == Ending::returned &&
           (status == Status::optimal || status == Status::infeasible || status == Status::unbounded);
  }
  /// The status, or how it failed.
  [[nodiscard]] std::string_view outcome() const;
};

[[nodiscard]] std::string encode(const Job& job);
[[nodiscard]] std::string encode(const Run& run);
/// Each gives nothing for bytes that are cut off or of something else.
[[nodiscard]] std::optional<Job> decode_job(std::string_view bytes);
[[nodiscard]] std::optional<Run> decode_run(std::string_view bytes);

}  // namespace dejamip
