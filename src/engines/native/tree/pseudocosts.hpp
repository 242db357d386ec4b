#pragma once
#include <algorithm>
#include <array>
#include <vector>

namespace dejamip::native {

/// What branching on each of the root's columns has done so far, down (0) and up (1).
class Pseudocosts {
 public:
  explicit Pseudocosts(int columns = 0) : records_(columns) {}

  /// `gain` is the rise of the bound for each unit that the column moved.
  void observe(int column, bool up, double gain, double count = 1) {
    for (Record* record : {&records_[column][up], &overall_}) {
      record->gains += count * gain;
      record->count += count;
    }
  }
  /// A child that had no feasible point, and so no gain to measure.
  void observe_dead_end(int column, bool up) {
    for (Record* record : {&records_[column][up], &overall_}) ++record->dead_ends;
  }

  /// Adds what `other` has observed since it was a copy of `common`.
  void learn_from(const Pseudocosts& other, const Pseudocosts& common) {
    const auto add = [](Record& record, const Record& now, const Record& before) {
      record.gains += now.gains - before.gains;
      record.count += now.count - before.count;
      record.dead_ends += now.dead_ends - before.dead_ends;
    };
    for (std::size_t j = 0; j < records_.size(); ++j)
      for (const bool up : {false, true}) add(records_[j][up], other.records_[j][up], common.records_[j][up]);
    add(overall_, other.overall_, common.overall_);
  }

  [[nodiscard]] double count(int column, bool up) const { return records_[column][up].count; }
  [[nodiscard]] double trials(int column) const {
    const auto& [down, up] = records_[column];
    return std::min(down.count + down.dead_ends, up.count + up.dead_ends);
  }
  [[nodiscard]] double mean_gain() const { return overall_.count > 0 ? overall_.gains / overall_.count : 1; }
  /// The mean over all columns stands in for a column that was never tried.
  [[nodiscard]] double gain(int column, bool up) const {
    const Record& record = records_[column][up];
    return record.count > 0 ? record.gains / record.count : mean_gain();
  }
  [[nodiscard]] double dead_end_rate(int column, bool up) const {
    const Record& record = records_[column][up];
    return record.dead_ends / (1 + record.dead_ends + record.count);
  }

 private:
  struct Record {
    double gains = 0, count = 0, dead_ends = 0;
  };
  std::vector<std::array<Record, 2>> records_;
  Record overall_;
};

}  // namespace dejamip::native
