#pragma once
#include <scip/scip.h>

#include <memory>
#include <stdexcept>
#include <string>

#include "dejamip/model.hpp"

namespace dejamip::scip {

struct Error : std::runtime_error {
  explicit Error(SCIP_RETCODE code)
      : std::runtime_error("SCIP failed with code " + std::to_string(code)), code(code) {}
  SCIP_RETCODE code;
};

inline void check(SCIP_RETCODE code) {
  if (code != SCIP_OKAY) throw Error(code);
}

struct Free {
  void operator()(SCIP* scip) const { static_cast<void>(SCIPfree(&scip)); }
};
using Handle = std::unique_ptr<SCIP, Free>;

/// SCIP's infinity is a finite number.
inline double from_scip(SCIP* scip, double value) {
  return SCIPisInfinity(scip, value) ? infinity : SCIPisInfinity(scip, -value) ? -infinity : value;
}

}  // namespace dejamip::scip
