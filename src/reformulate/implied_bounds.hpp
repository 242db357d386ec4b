#pragma once
#include "dejamip/model.hpp"

namespace dejamip {

/// Makes the bounds of integer columns whole. Fills in each missing bound that a row implies, given the other
/// columns' bounds; it holds despite rounding. The model's rows are linear and unconditional, and it has no
/// semi-continuous column.
void imply_bounds(Model& model);

}  // namespace dejamip
