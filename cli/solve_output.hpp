#pragma once
#include <optional>

#include "dejamip/result.hpp"
#include "explain/elastic.hpp"
#include "model/relaxation.hpp"
#include "predict/outcome.hpp"

// What `dejamip solve` prints and writes.
namespace dejamip::cli {

/// `nearest` is the plan of least violation, if the model is infeasible and one was asked for.
void print_result(const Model& model, const Result& result,
                  const std::optional<explain::NearestPlan>& nearest);
void print_result_as_json(const Model& model, const Result& result,
                          const std::optional<explain::NearestPlan>& nearest, bool with_pool);

void print_estimate(const predict::Estimate& estimate, bool as_json);

/// A CSV file of each row's activity and dual, and each column's value and reduced cost. Unknown prices are
/// left empty.
void write_prices(const Model& model, std::span<const double> x, const Relaxation& prices,
                  const std::string& file);

}  // namespace dejamip::cli
