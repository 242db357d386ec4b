#pragma once
#include <gtest/gtest.h>
#include <unistd.h>

#include <filesystem>
#include <string>

#include "files/files.hpp"
#include "io/io.hpp"

namespace dejamip::testing {

inline std::filesystem::path case_file(const std::string& name) { return DEJAMIP_TESTS "/cases/" + name; }

/// The message of the InputError that `action` throws.
std::string refusal(auto&& action) {
  try {
    action();
  } catch (const InputError& error) {
    return error.what();
  }
  return "it was accepted";
}

/// A model without its names, to compare files that differ only in those.
inline Model numbers_of(Model model) {
  model.name.clear();
  model.column_names.clear();
  model.row_names.clear();
  for (SpecialOrderedSet& set : model.sets) set.name.clear();
  return model;
}

/// Gives each test a folder of its own.
class ScratchFiles : public ::testing::Test {
 protected:
  void SetUp() override { std::filesystem::create_directories(folder); }
  void TearDown() override { std::filesystem::remove_all(folder); }

  std::filesystem::path save(const std::string& name, std::string_view text) {
    write_file(folder / name, text);
    return folder / name;
  }
  Model read(const std::filesystem::path& file) {
    warnings.clear();
    return read_model(file, &warnings);
  }
  Model mps(const std::string& text) { return read(save("a.mps", text)); }
  Model lp(const std::string& text) { return read(save("a.lp", text)); }

  std::filesystem::path folder = ::testing::TempDir() + "dejamip-io-" + std::to_string(getpid());
  std::vector<std::string> warnings;
};

}  // namespace dejamip::testing
