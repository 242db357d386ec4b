#include "engines/highs/load.hpp"

#include <Highs.h>

namespace dejamip {

void load(Highs& highs, const Model& model) {
  highs.setOptionValue("output_flag", false);
  highs.setOptionValue("threads", 1);
  highs.setOptionValue("large_matrix_value", infinity);

  HighsLp lp;
  lp.num_col_ = model.column_count();
  lp.num_row_ = model.row_count();
  lp.sense_ = model.maximize ? ObjSense::kMaximize : ObjSense::kMinimize;
  lp.offset_ = model.offset;
  lp.col_cost_ = model.cost;
  lp.col_lower_ = model.lower;
  lp.col_upper_ = model.upper;
  lp.row_lower_ = model.row_lower;
  lp.row_upper_ = model.row_upper;
  if (model.integer_count() > 0)
    for (int j = 0; j < model.column_count(); ++j)
      lp.integrality_.push_back(model.is_integer(j) ? HighsVarType::kInteger : HighsVarType::kContinuous);

  HighsSparseMatrix& matrix = lp.a_matrix_;
  matrix.format_ = MatrixFormat::kRowwise;
  matrix.num_col_ = lp.num_col_;
  matrix.num_row_ = lp.num_row_;
  matrix.start_ = {0};
  matrix.index_.reserve(model.rows.nonzeros());
  matrix.value_.reserve(model.rows.nonzeros());
  for (int i = 0; i < model.row_count(); ++i) {
    for (const auto& [index, value] : model.rows[i]) {
      matrix.index_.push_back(index);
      matrix.value_.push_back(value);
    }
    matrix.start_.push_back(static_cast<HighsInt>(matrix.index_.size()));
  }
  if (highs.passModel(std::move(lp)) == HighsStatus::kError)
    throw std::runtime_error("HiGHS refuses the model");
}

}  // namespace dejamip
