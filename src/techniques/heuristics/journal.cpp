#include "techniques/heuristics/journal.hpp"

#include <algorithm>
#include <cmath>

#include "policy/reading.hpp"
#include "techniques/heuristics/schedule.hpp"

namespace dejamip::heuristics {
namespace {

/// A note has a matrix for each heuristic. A row holds this many numbers, and then the features.
constexpr std::size_t head = 5, width = head + feature_names.size();
/// A smaller relative gain is only a polish of the same solution.
constexpr double least_gain = 1e-7;

void merge(Record& record, const Record& next) {
  record.runs += next.runs;
  record.seconds += next.seconds;
}

}  // namespace

Part Note::to_part() const {
  Part part{
      .name = std::string(part_name),
      .version = version,
      .tensors = {{"search", {{4}, {1.0 * extra_runs, search.seconds, search.root_bound, search.best}}}}};
  for (const Record& record : records) {
    auto& [shape, values] = part.tensors[record.heuristic];
    values.insert(values.end(),
                  {1.0 * record.at_root, record.runs, record.seconds, record.before, record.found});
    values.insert(values.end(), record.features.begin(), record.features.end());
    shape = {values.size() / width, width};
  }
  return part;
}

Note Note::from_part(const Part& part) {
  require_readable(part.version == version && part.tensors.contains("search"));
  Note note;
  for (const auto& [name, tensor] : part.tensors) {
    const std::vector<double>& values = tensor.values;
    if (name == "search") {
      require_readable(values.size() == 4);
      note.extra_runs = values[0] != 0;
      note.search = {values[1], values[2], values[3]};
      continue;
    }
    require_readable(values.size() % width == 0);
    for (auto row = values.begin(); row != values.end(); row += width) {
      Record& record = note.records.emplace_back(name, row[0] != 0, row[1], row[2], row[3], row[4]);
      std::copy(row + head, row + width, record.features.begin());
    }
  }
  return note;
}

void Journal::Series::add(Record record) {
  if (!records.empty() && records.back().runs < stride) return merge(records.back(), record);
  if (records.size() == most_records) {
    for (std::size_t k = 0; k < most_records / 2; ++k) {
      merge(records[2 * k], records[2 * k + 1]);
      records[k] = records[2 * k];
    }
    records.resize(most_records / 2);
    stride *= 2;
  }
  records.push_back(std::move(record));
}

void Journal::add(const HeuristicTrial& trial) {
  const bool success = trial.found + least_gain * std::abs(trial.found) < trial.node.incumbent;
  Record record{.heuristic = full_name(trial.engine, trial.heuristic),
                .at_root = trial.at_root,
                .seconds = trial.seconds,
                .before = trial.node.incumbent + constant_,
                .found = success ? trial.found + constant_ : infinity,
                .features = features_of(trial.node)};
  const std::scoped_lock lock(mutex_);
  search_.best = std::min(search_.best, record.found);
  Series& series = series_[{record.heuristic, record.at_root, success}];
  series.add(std::move(record));
}

void Journal::add(const SearchSummary& search) {
  const std::scoped_lock lock(mutex_);
  search_.seconds += search.seconds;
  search_.root_bound = std::max(search_.root_bound, search.root_bound + constant_);
  search_.best = std::min(search_.best, search.best + constant_);
}

Note Journal::note() const {
  const std::scoped_lock lock(mutex_);
  Note note{extra_runs_, search_};
  for (const auto& [key, series] : series_)
    note.records.insert(note.records.end(), series.records.begin(), series.records.end());
  return note;
}

}  // namespace dejamip::heuristics
