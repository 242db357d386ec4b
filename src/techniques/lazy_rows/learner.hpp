#pragma once
#include <memory>

#include "techniques/lazy_rows/lazy_rows.hpp"
#include "train/readings.hpp"

namespace dejamip {

/// Where much of the matrix may be slack, counts in short solves which rows bind, and races leaving out the
/// rest.
class LazyRowsLearner final : public Learner {
 public:
  explicit LazyRowsLearner(std::shared_ptr<Readings> readings) : readings_(std::move(readings)) {}

  [[nodiscard]] std::string_view name() const override { return lazy_rows_technique.name; }
  [[nodiscard]] double weight(Goal) const override { return 2; }
  Candidate inherit(const Part& earlier, const Evidence& evidence) override;
  std::vector<Candidate> openers(const Evidence& evidence) override;
  std::optional<Collection> collect(const Evidence& evidence) override;
  std::optional<Candidate> propose(const Evidence& evidence) override;
  [[nodiscard]] std::string excuse() const override { return excuse_; }

 private:
  /// False, with an excuse, if the forecast would leave out too little of a typical instance.
  bool is_promising(const lazy_rows::Forecast& forecast);
  [[nodiscard]] lazy_rows::Forecast counted(lazy_rows::Forecast forecast, Examples examples) const;
  [[nodiscard]] Candidate candidate(bool screened, double tolerance) const;

  std::shared_ptr<Readings> readings_;
  bool shares_layout_ = false, collected_ = false;
  std::vector<double> inherited_seen_, inherited_bound_;  ///< In the layout of the readings.
  std::size_t proposed_ = 0;
  std::string excuse_;
};

}  // namespace dejamip
