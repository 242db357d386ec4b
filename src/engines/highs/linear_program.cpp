#include "engines/linear_program.hpp"

#include <Highs.h>

#include <future>

#include "engines/highs/load.hpp"

namespace dejamip {

LinearProgram::LinearProgram(const Model& model) : highs_(std::make_unique<Highs>()) {
  load(*highs_, model);
  highs_->clearIntegrality();
}

LinearProgram::~LinearProgram() = default;

void LinearProgram::add_row(double lower, std::span<const Entry> entries, double upper) {
  std::vector<HighsInt> indices;
  std::vector<double> values;
  for (const auto& [index, value] : entries) {
    indices.push_back(index);
    values.push_back(value);
  }
  if (highs_->addRow(lower, upper, indices.size(), indices.data(), values.data()) == HighsStatus::kError)
    throw std::runtime_error("HiGHS refuses a row");
}

Relaxation LinearProgram::solve(const Deadline& deadline) {
  highs_->setOptionValue("time_limit", highs_->getRunTime() + deadline.remaining());
  highs_->setCallback([deadline](int, const std::string&, const HighsCallbackOutput*, HighsCallbackInput* in,
                                 void*) { in->user_interrupt = deadline.stopped(); });
  highs_->startCallback(kCallbackSimplexInterrupt);
  // This may be a callback of a HiGHS run on more threads, whose scheduler would refuse it.
  std::async(std::launch::async, [&] { highs_->run(); }).get();
  if (highs_->getModelStatus() != HighsModelStatus::kOptimal) return {};
  const HighsSolution& solution = highs_->getSolution();
  return {solution.col_value, solution.col_dual, solution.row_dual};
}

}  // namespace dejamip
