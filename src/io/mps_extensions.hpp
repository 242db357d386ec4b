#pragma once
#include <string>
#include <vector>

#include "io/draft.hpp"
#include "io/mps_line.hpp"
#include "io/mps_matrix.hpp"

namespace dejamip::io {

/// The sections of an MPS file that go beyond a plain MILP: sets, indicators, quadratic terms and cones.
class MpsExtensions {
 public:
  MpsExtensions(TextFile& text, Draft& draft, const MpsMatrix& matrix)
      : text_(text), draft_(draft), matrix_(matrix) {}

  /// `argument` is the rest of the header's line. Other sections than this class's only end the one before.
  void begin_section(MpsSection section, std::string_view argument);
  void read_set_line(Fields fields);
  void read_indicator(Fields fields);
  void read_quadratic(Fields fields);
  void read_cone_member(Fields fields);
  /// For the writers that are known to list both triangles under QUADOBJ.
  void allow_both_triangles() { both_triangles_allowed_ = true; }
  /// Adds the cones as quadratic rows, after the rows of the file.
  void finish();

 private:
  static constexpr int objective = -1, ignored = -2;

  struct Element {
    int row, column;
    double value;
    std::int64_t line;
  };
  struct Cone {
    std::string name;
    int heads;  ///< 1 for x0^2 >= sum of the others' squares, 2 for 2 x0 x1 >= that sum.
    std::vector<int> members;
  };

  void add_set_members(Fields pairs);
  void end_quadratic_section();
  [[nodiscard]] bool lists_one_triangle();

  TextFile& text_;
  Draft& draft_;
  const MpsMatrix& matrix_;
  MpsSection section_ = MpsSection::none;
  bool set_is_open_ = false, both_triangles_allowed_ = false;
  int quadratic_row_ = objective;
  std::vector<bool> has_quadratic_section_;  ///< By row, after one place for the objective.
  std::vector<Element> elements_;
  std::vector<Cone> cones_;
};

}  // namespace dejamip::io
