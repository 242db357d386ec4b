#include "techniques/lazy_rows/learner.hpp"

#include <fmt/format.h>

#include <array>
#include <ranges>
#include <utility>

namespace dejamip {
namespace {

using lazy_rows::Forecast;

/// Of the nonzeros. With less left out, no LP is much quicker.
constexpr double least_lazy_share = 0.3;
constexpr std::array<std::pair<bool, double>, 3> forms{{{false, 0}, {true, 0}, {true, 0.1}}};

}  // namespace

bool LazyRowsLearner::is_promising(const Forecast& forecast) {
  const Model& model = readings_->reference();
  const std::vector<int> rows = model.is_plain() ? forecast.rows(model) : std::vector<int>{};
  double lazy = 0;
  for (const int i : rows) lazy += model.rows[i].size();
  // No more rows than there are columns can be needed at a vertex, so only a surplus is sure to be slack.
  const bool promising =
      lazy > least_lazy_share * model.rows.nonzeros() && rows.size() > model.column_count() / 2;
  excuse_ = promising ? "" : "too little of the matrix is in rows that stay slack";
  return promising;
}

Forecast LazyRowsLearner::counted(Forecast forecast, Examples examples) const {
  if (!shares_layout_) return forecast;
  forecast.layout = readings_->layout();
  forecast.seen = inherited_seen_;
  forecast.bound = inherited_bound_;
  forecast.seen.resize(forecast.layout->row_keys.size());
  forecast.bound.resize(forecast.seen.size());
  for (const Instance* example : examples) {
    const Reading* reading = example->binding_rows.empty() ? nullptr : readings_->read(*example);
    for (std::size_t k = 0; reading != nullptr && k < forecast.seen.size(); ++k) {
      forecast.seen[k] += reading->match.rows[k] != Match::absent;
      forecast.bound[k] += example->binding_rows.contains(reading->match.rows[k]);
    }
  }
  return forecast;
}

Candidate LazyRowsLearner::candidate(bool screened, double tolerance) const {
  const std::string rows = tolerance > 0 ? fmt::format("rows that bound in up to {:.0f}%", 100 * tolerance)
                                         : "rows that never bound";
  return {rows + (screened ? ", screened by the LP" : ""),
          [=, this](Examples examples) { return counted({screened, tolerance}, examples).to_part(); }};
}

Candidate LazyRowsLearner::inherit(const Part& earlier, const Evidence& evidence) {
  const Forecast forecast = Forecast::from_part(earlier);
  shares_layout_ = readings_->settle_layout(evidence.examples);
  const std::optional<Match> found =
      shares_layout_ && forecast.layout ? match(*forecast.layout, readings_->reference()) : std::nullopt;
  if (!found) return unchanged(earlier);
  inherited_seen_ = inherited_bound_ = std::vector<double>(readings_->reference().row_count());
  for (std::size_t k = 0; k < found->rows.size(); ++k)
    if (const int i = found->rows[k]; i != Match::absent) {
      inherited_seen_[i] = forecast.seen[k];
      inherited_bound_[i] = forecast.bound[k];
    }
  collected_ = true;
  return candidate(forecast.screened, forecast.tolerance);
}

std::vector<Candidate> LazyRowsLearner::openers(const Evidence& evidence) {
  readings_->settle_layout(evidence.examples);
  if (!is_promising({})) return {};
  return {{"long rows, screened by the LP", [](Examples) { return Forecast{}.to_part(); }}};
}

std::optional<Collection> LazyRowsLearner::collect(const Evidence& evidence) {
  shares_layout_ = readings_->settle_layout(evidence.examples);
  if (!shares_layout_ || std::exchange(collected_, true)) return std::nullopt;
  // At best, every row is slack.
  const std::vector<double> once(readings_->layout().row_keys.size(), 1);
  if (!is_promising({true, 1, readings_->layout(), once, once})) return std::nullopt;
  Collection collection{.helper = candidate(true, 0)};
  for (const Instance* example : evidence.examples | std::views::reverse)
    if (example->binding_rows.empty()) collection.instances.push_back(example);
  return collection;
}

std::optional<Candidate> LazyRowsLearner::propose(const Evidence& evidence) {
  if (!shares_layout_) {
    const std::vector<Candidate> blind = proposed_++ == 0 ? openers(evidence) : std::vector<Candidate>{};
    return blind.empty() || blind[0].label == evidence.held ? std::nullopt : std::optional(blind[0]);
  }
  while (proposed_ < forms.size()) {
    const auto [screened, tolerance] = forms[proposed_++];
    Candidate next = candidate(screened, tolerance);
    if (next.label != evidence.held && is_promising(counted({screened, tolerance}, evidence.examples)))
      return next;
  }
  return std::nullopt;
}

}  // namespace dejamip
