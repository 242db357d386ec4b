#pragma once
#include <string>
#include <vector>

#include "io/name_table.hpp"

namespace dejamip::io {

/// The names of one kind in a file that is being written: legal in its format, and distinct.
class WrittenNames {
 public:
  /// Returns the name unchanged if the format allows it, and else a similar one that it allows.
  using Legalize = std::string (*)(std::string name);

  /// Legal names are kept where they first occur, so that repairing one name never displaces another.
  WrittenNames(int count, auto&& name_of, Legalize legalize) : legalize_(legalize), names_(count) {
    for (int i = 0; i < count; ++i)
      if (std::string name = name_of(i); legalize_(name) == name && !used_.contains(name)) {
        used_.add(name);
        names_[i] = std::move(name);
      }
    for (int i = 0; i < count; ++i)
      if (names_[i].empty()) names_[i] = unused(name_of(i));
  }

  [[nodiscard]] const std::string& operator[](int index) const { return names_[index]; }

  /// Reserves one more name, as near to `wish` as it can be.
  std::string unused(std::string wish) {
    const std::string stem = legalize_(std::move(wish));
    std::string name = stem;
    while (used_.contains(name)) name = stem + '_' + std::to_string(++clashes_);
    used_.add(name);
    return name;
  }

 private:
  Legalize legalize_;
  std::vector<std::string> names_;
  NameTable used_;
  int clashes_ = 0;
};

}  // namespace dejamip::io
