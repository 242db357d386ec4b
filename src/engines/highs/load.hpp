#pragma once
#include "dejamip/model.hpp"

class Highs;

namespace dejamip {

/// Gives a plain model to `highs`, with its sense and offset, and makes it quiet and single-threaded.
/// Throws std::runtime_error if HiGHS refuses the model, as it does for a lower bound of +infinity.
void load(Highs& highs, const Model& model);

}  // namespace dejamip
