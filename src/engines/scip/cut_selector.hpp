#pragma once
#include <span>
#include <vector>

#include "engines/scip/api.hpp"
#include "hooks/cut_selection.hpp"

namespace dejamip::scip {

/// Selects the root's cuts as the task advises.
class CutSelector {
 public:
  CutSelector(SCIP* scip, const CutSelection& selection) : scip_(scip), selection_(selection) {}

  /// Moves the chosen cuts to the front, and returns their number.
  [[nodiscard]] int select(std::span<SCIP_ROW*> cuts, int most);
  /// Tells the selection, if it asks, which of the chosen cuts bind in the present LP, and forgets them.
  void report_fates();

 private:
  struct Chosen {
    std::string name;
    CutTraits traits;
  };

  [[nodiscard]] CutTraits traits(SCIP_ROW* cut) const;

  SCIP* scip_;
  const CutSelection& selection_;
  std::vector<Chosen> chosen_;
};

}  // namespace dejamip::scip
