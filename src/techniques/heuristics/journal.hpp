#pragma once
#include <map>
#include <mutex>
#include <string>
#include <tuple>
#include <vector>

#include "policy/policy.hpp"
#include "techniques/heuristics/features.hpp"

namespace dejamip::heuristics {

/// One run of a heuristic, which may stand for several that followed each other and ended alike.
struct Record {
  std::string heuristic;  ///< ENGINE/NAME.
  bool at_root = false;
  double runs = 1, seconds = 0;  ///< In all.
  /// The incumbent's value, and the better one that it found or else infinity.
  double before = infinity, found = infinity;
  Features features{};

  [[nodiscard]] bool success() const { return found < infinity; }
};

/// What the heuristics did in one solve. Values are those of the minimisation, with the constant.
struct Note {
  bool extra_runs = false;  ///< If not, the runs are those that a schedule chose, and no fair sample.
  SearchSummary search;
  std::vector<Record> records;

  [[nodiscard]] Part to_part() const;
  /// Throws InputError for a part that is no such note.
  [[nodiscard]] static Note from_part(const Part& part);
};

/// Makes the note of one solve. Thread-safe.
class Journal {
 public:
  /// Of each heuristic's successes, and of its failures, at the root and in the tree.
  static constexpr std::size_t most_records = 64;

  /// `constant` is what the engines' values lack.
  Journal(bool extra_runs, double constant) : extra_runs_(extra_runs), constant_(constant) {}

  void add(const HeuristicTrial& trial);
  void add(const SearchSummary& search);
  [[nodiscard]] Note note() const;

 private:
  /// Evenly spaced over the solve: when it is full, neighbours merge and the stride doubles.
  struct Series {
    std::vector<Record> records;
    double stride = 1;
    void add(Record record);
  };

  const bool extra_runs_;
  const double constant_;
  mutable std::mutex mutex_;
  SearchSummary search_;
  std::map<std::tuple<std::string, bool, bool>, Series> series_;  ///< By heuristic, root and success.
};

[[nodiscard]] inline std::string full_name(std::string_view engine, std::string_view heuristic) {
  return std::string(engine).append("/").append(heuristic);
}

}  // namespace dejamip::heuristics
