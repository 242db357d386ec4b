#pragma once
#include <functional>
#include <span>
#include <vector>

#include "engines/scip/api.hpp"

namespace dejamip::scip {

/// A minimisation as SCIP's original problem, and the translation of points between the two.
/// SCIP owns the variables; it and the model must outlive this.
class Problem {
 public:
  Problem(SCIP* scip, const Model& model);

  /// In the model's order, which SCIP's own array does not keep.
  [[nodiscard]] std::span<SCIP_VAR* const> columns() const { return columns_; }
  [[nodiscard]] std::vector<double> point(SCIP_SOL* solution) const;
  /// A new original solution, complete with the auxiliary variables. The caller frees it.
  [[nodiscard]] SCIP_SOL* solution(std::span<const double> x) const;

 private:
  struct Sum {
    std::vector<SCIP_VAR*> variables;
    std::vector<double> values;
  };
  /// A variable that is no column, with its value given the columns and the earlier auxiliaries.
  struct Auxiliary {
    SCIP_VAR* variable;
    std::function<double(SCIP_SOL*)> value;
  };

  SCIP_VAR* add_variable(double cost, double lower, double upper, bool integer);
  void add(SCIP_CONS* constraint);
  void add_column(int column);
  void add_row(int row, const std::vector<QuadraticTerm>* terms, const Indicator* indicator);
  void add_quadratic(double lower, Sum sum, std::span<const QuadraticTerm> terms, double upper);
  void add_indicator(const Indicator& indicator, Sum sum, double sign, double side);
  void add_set(SpecialOrderedSet set);
  /// A variable that equals the terms or, if it has a cost, is at least as large.
  SCIP_VAR* stand_in(std::span<const QuadraticTerm> terms, double cost);
  [[nodiscard]] double to_scip(double value) const;
  [[nodiscard]] std::string next_constraint_name() const;

  SCIP* scip_;
  const Model& model_;
  std::vector<SCIP_VAR*> columns_;
  std::vector<Auxiliary> auxiliaries_;
};

}  // namespace dejamip::scip
