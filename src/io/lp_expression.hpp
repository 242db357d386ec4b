#pragma once
#include <vector>

#include "io/draft.hpp"
#include "io/lp_scanner.hpp"

namespace dejamip::io {

/// A sum as it is written: terms may repeat.
struct Expression {
  std::vector<Entry> linear;
  std::vector<QuadraticTerm> quadratic;
  double constant = 0;
  bool has_undivided_bracket = false;
};

/// Reads the sums and the column names of an LP file, which declares a column by using it.
class LpExpressionReader {
 public:
  LpExpressionReader(TextFile& text, LpScanner& scanner, Draft& draft)
      : text_(text), scanner_(scanner), draft_(draft) {}

  /// Reads a sum, which may be empty, up to the first token that cannot continue it.
  /// The result is valid until the next call.
  Expression& read_sum();
  /// `in_sum` is false in the sections of bounds and types, where a new column gets a warning.
  int read_column(bool in_sum);
  /// The column of a name that was already taken from the scanner.
  int column(std::string_view name, bool in_sum);

 private:
  void read_term();
  void read_bracket(double factor);

  TextFile& text_;
  LpScanner& scanner_;
  Draft& draft_;
  Expression sum_;
};

}  // namespace dejamip::io
