#include <Highs.h>

#include <mutex>

#include "engines/highs/load.hpp"
#include "engines/native/stage.hpp"

namespace dejamip::native {
namespace {

struct Postsolver {
  Highs highs;
  std::mutex mutex;

  std::vector<double> operator()(std::vector<double> x) {
    const std::scoped_lock lock(mutex);
    HighsSolution reduced;
    reduced.col_value = std::move(x);
    reduced.value_valid = true;
    highs.postsolve(reduced);  // Its verdict does not matter: the point is checked on the task's model.
    std::vector<double> whole = highs.getSolution().col_value;
    whole.resize(highs.getNumCol());
    return whole;
  }
};

Model to_model(HighsLp lp) {
  lp.ensureRowwise();
  Model model;
  model.offset = lp.offset_;
  for (int j = 0; j < lp.num_col_; ++j) {
    const bool integer = !lp.integrality_.empty() && lp.integrality_[j] != HighsVarType::kContinuous;
    model.add_column(lp.col_cost_[j], lp.col_lower_[j], lp.col_upper_[j],
                     integer ? ColumnType::integer : ColumnType::continuous);
  }
  std::vector<Entry> entries;
  for (int i = 0; i < lp.num_row_; ++i) {
    entries.clear();
    for (int k = lp.a_matrix_.start_[i]; k < lp.a_matrix_.start_[i + 1]; ++k)
      entries.push_back({lp.a_matrix_.index_[k], lp.a_matrix_.value_[k]});
    model.add_row(lp.row_lower_[i], entries, lp.row_upper_[i]);
  }
  return model;
}

}  // namespace

Presolve presolve_level(Presolve asked, const Model& model) {
  if (model.integer_count() == 0) return Presolve::off;
  if (asked != Presolve::automatic) return asked;
  // HiGHS compares the columns of a row in pairs, which on wide models takes longer than our whole search.
  // Those wait for a restart, when reduced costs have fixed most of their columns.
  double pairs = 0;
  for (int i = 0; i < model.row_count(); ++i) {
    const double open = std::ranges::count_if(model.rows[i], [&](const Entry& entry) {
      return model.is_integer(entry.index) && model.lower[entry.index] < model.upper[entry.index];
    });
    pairs += open * open;
  }
  if (pairs > 1e7 && model.column_count() > 8 * model.row_count()) return Presolve::off;
  // Probing often pays, but costs up to the nonzeros for each integer.
  const double nonzeros = model.rows.nonzeros();
  return nonzeros > 1.5e5 || model.integer_count() * nonzeros > 1e9 ? Presolve::light : Presolve::full;
}

std::optional<Stage> presolved(Stage stage, Presolve level, const Deadline& deadline) {
  if (level == Presolve::off || deadline.expired()) return stage;
  const auto postsolver = std::make_shared<Postsolver>();
  Highs& highs = postsolver->highs;
  load(highs, stage.model);
  highs.changeObjectiveOffset(stage.model.offset);
  highs.setOptionValue("time_limit", deadline.remaining());
  if (level == Presolve::light)
    highs.setOptionValue("presolve_rule_off", 1 << kPresolveRuleProbing | 1 << kPresolveRuleEnumeration |
                                                  1 << kPresolveRuleSparsify);
  highs.presolve();

  const HighsPresolveStatus status = highs.getModelPresolveStatus();
  if (status == HighsPresolveStatus::kInfeasible) return std::nullopt;
  if (status != HighsPresolveStatus::kReduced && status != HighsPresolveStatus::kReducedToEmpty) return stage;
  Stage reduced{to_model(highs.getPresolvedLp()),
                [postsolver, outer = std::move(stage.expand)](std::vector<double> x) {
                  return outer((*postsolver)(std::move(x)));
                }};
  for (const int j : std::span(highs.getPresolveOrigColsIndex(), reduced.model.column_count()))
    reduced.origin.push_back(stage.origin[j]);
  return reduced;
}

}  // namespace dejamip::native
