#include <gmock/gmock.h>
#include <scip/scip.h>
#include <scip/scipdefplugins.h>

#include <random>

#include "families/families.hpp"
#include "io/scratch_files.hpp"
#include "io/text_file.hpp"
#include "support/oracle.hpp"

namespace dejamip::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Text = ScratchFiles;
using Writing = ScratchFiles;
using Solutions = ScratchFiles;

std::string replaced(std::string text, char from, std::string_view to) {
  for (std::size_t i = text.find(from); i != std::string::npos; i = text.find(from, i + to.size()))
    text.replace(i, 1, to);
  return text;
}

/// The optimum that SCIP finds after reading the file itself.
std::optional<double> optimum_by_scip(const std::filesystem::path& file) {
  SCIP* scip = nullptr;
  EXPECT_EQ(SCIPcreate(&scip), SCIP_OKAY);
  SCIPsetMessagehdlrQuiet(scip, TRUE);
  EXPECT_EQ(SCIPincludeDefaultPlugins(scip), SCIP_OKAY);
  std::optional<double> optimum;
  if (SCIPreadProb(scip, file.c_str(), nullptr) != SCIP_OKAY || SCIPsolve(scip) != SCIP_OKAY)
    ADD_FAILURE() << "SCIP cannot read or solve " << file;
  else if (SCIPgetStatus(scip) == SCIP_STATUS_OPTIMAL)
    optimum = SCIPgetPrimalbound(scip);
  EXPECT_EQ(SCIPfree(&scip), SCIP_OKAY);
  return optimum;
}

/// A random model with every feature. It has no ranged row if `for_lp`, since the LP writer splits those.
Model rich_model(unsigned seed, bool for_lp) {
  Model model = random_model(seed, {.continuous_share = 0.5, .free_columns = true});
  std::mt19937 random(seed);
  model.maximize = seed % 2 == 0;
  model.offset = static_cast<double>(random()) / 7;
  model.cost[0] = 1e-7 / static_cast<double>(1 + random() % 1000);
  const int flag = model.add_column(0, 0, 1, ColumnType::integer);
  model.add_column(1, 1.5, infinity, ColumnType::semicontinuous);
  model.add_column(1, 2, 7, ColumnType::semiinteger);
  model.add_column(0, 0, infinity, ColumnType::integer);
  model.add_column(0, -infinity, -3, ColumnType::continuous);
  model.add_row(-infinity, {}, infinity);
  model.indicators = {{1, flag, seed % 3 == 0}};
  model.sets = {{"s", 1 + static_cast<int>(seed % 2), {{3, 0.5}, {1, 2}, {4, 3}}}};
  model.quadratic_cost = {{0, 0, 1.0 / 3}, {0, 2, -4}};
  model.quadratic_rows = {{0, {{1, 1, 2}, {1, 5, 0.1}}}};
  for (int i = 0; for_lp && i < model.row_count(); ++i)
    if (model.row_lower[i] < model.row_upper[i] && model.row_upper[i] < infinity)
      model.row_lower[i] = -infinity;
  return model;
}

TEST_F(Text, LineEndsAndNoBreakSpacesChangeNothing) {
  for (const std::string name : {"big.mps", "big.lp"}) {
    write_model(generate("setcover", std::vector{300, 600}, 1), folder / name);
    const std::string text = read_file(folder / name);
    ASSERT_GT(text.size(), 1 << 16) << "the file must span several blocks";
    const Model model = read(folder / name);
    for (const std::string& variant : {replaced(text, '\n', "\r\n"), replaced(text, '\n', "\r"),
                                       replaced(text, '\n', "\u00A0\n\n"), "\xEF\xBB\xBF" + text + "\x1A"})
      EXPECT_EQ(read(save(name, variant)), model);
  }
}

TEST_F(Text, ALineMaySpanManyBlocks) {
  std::string text = "min\n";
  for (int j = 0; j < 30000; ++j) text += "+x" + std::to_string(j);
  EXPECT_EQ(lp(text + "\nend").column_count(), 30000);
}

TEST_F(Text, TheContentOutranksTheName) {
  const std::string text = read_file(case_file("mps_plain.mps"));
  for (const std::string name : {"a.lp", "a.txt", "a.mps.gz"})
    EXPECT_EQ(read(save(name, text)), read(case_file("mps_plain.mps")));
  EXPECT_TRUE(is_model_file("past/A.1.MPS.GZ") && is_model_file("a.lp"));
  EXPECT_FALSE(is_model_file("a.sol") || is_model_file("a.gz") || is_model_file("mps"));
  EXPECT_EQ(instance_name("past/A.1.MPS.GZ"), "A.1");
}

TEST_F(Text, EveryCutOffFileIsRefused) {
  for (const std::string name : {"mps_sos1.mps", "lp_indicator.lp", "mps_gzip.mps.gz"}) {
    const std::string bytes = read_file(case_file(name));
    const std::filesystem::path file = save(name, bytes);
    for (std::size_t size = bytes.size() - (name.ends_with(".gz") ? 0 : 1); size-- > 0;) {
      std::filesystem::resize_file(file, size);
      EXPECT_THAT(refusal([&] { read(file); }), HasSubstr(name)) << size;
    }
  }
}

TEST_F(Text, WhatIsNotTextIsNamed) {
  std::string packed = read_file(case_file("mps_gzip.mps.gz"));
  packed[packed.size() - 6] ^= 1;  // The checksum.
  EXPECT_THAT(refusal([&] { mps(packed); }), HasSubstr("gzip data is damaged"));
  EXPECT_THAT(refusal([&] { lp({"\xFF\xFEm\0i\0n\0", 8}); }), HasSubstr("UTF-16"));
  EXPECT_THAT(refusal([&] { lp({"m\0i\0n\0", 6}); }), HasSubstr("UTF-16"));
  EXPECT_THAT(refusal([&] { lp({"min\n x\0", 7}); }), HasSubstr(":2: a zero byte"));
  EXPECT_THAT(refusal([&] { mps("PK\x03\x04"); }), HasSubstr("packed with zip"));
  EXPECT_THAT(refusal([&] { read(folder / "absent.mps"); }), HasSubstr("absent.mps: No such file"));
  EXPECT_THAT(refusal([&] { read(folder); }), HasSubstr("Is a directory"));
}

TEST_F(Text, GzipThatExpandsPastTheLimitIsRefused) {
  io::write_text(folder / "part.gz", "*" + std::string(1 << 20, ' ') + "\n");
  const std::string member = read_file(folder / "part.gz");
  std::string members;
  for (int k = 0; k < 1000; ++k) members += member;
  EXPECT_THAT(refusal([&] { mps(members); }), HasSubstr("expands more than the limit of 250 times"));
}

TEST_F(Writing, ReadingGivesBackEveryNumber) {
  for (unsigned seed = 0; seed < 20; ++seed)
    for (const std::string name : {"a.mps", "a.lp", "a.mps.gz", "a.LP.GZ"}) {
      const Model model = rich_model(seed, name.find("mps") == std::string::npos);
      write_model(model, folder / name);
      EXPECT_EQ(numbers_of(read(folder / name)), numbers_of(model)) << name << seed;
      EXPECT_THAT(warnings, ::testing::IsEmpty());
    }
}

TEST_F(Writing, GeneratedModelsKeepTheirNames) {
  for (const Family& family : families())
    for (const std::string name : {"a.mps.gz", "a.lp"}) {
      if (family.name == "rostering" && name == "a.lp") continue;  // An LP name cannot hold a date's hyphens.
      const Model model = generate(family.name, family.small_size, 3U);
      write_model(model, folder / name);
      EXPECT_EQ(read(folder / name), model) << family.name << name;
    }
}

TEST_F(Writing, NamesThatAFormatForbidsAreRepairedAndStayDistinct) {
  Model model;
  for (const std::string name : {"a b", "a_b", "x[1]", "end", "2-x", "a_b"})
    model.add_column(1, 0, 3, ColumnType::integer, name);
  model.add_row(1, std::vector<Entry>{{0, 1}, {5, 1}}, infinity, "objective");
  write_model(model, folder / "a.mps");
  write_model(model, folder / "a.lp");
  EXPECT_THAT(read(folder / "a.mps").column_names,
              ElementsAre("a_b_1", "a_b", "x[1]", "end", "2-x", "a_b_2"));
  EXPECT_THAT(read(folder / "a.lp").column_names,
              ElementsAre("a_b_1", "a_b", "x(1)", "_end", "_2_x", "a_b_2"));
  EXPECT_EQ(numbers_of(read(folder / "a.lp")), numbers_of(model));
  EXPECT_THAT(refusal([&] { write_model(model, folder / "a.txt"); }), HasSubstr("end its name in .mps"));
}

TEST_F(Writing, ScipReadsWhatWeWrite) {
  const auto expect_optimum = [&](const Model& model, std::optional<double> optimum) {
    for (const std::string name : {"a.mps", "a.lp.gz"}) {
      write_model(model, folder / name);
      EXPECT_NEAR(optimum_by_scip(folder / name).value_or(1e9), optimum.value_or(1e9), 1e-5)
          << model.name << name;
    }
  };
  for (unsigned seed = 0; seed < 8; ++seed) {
    Model model = random_model(seed, {.columns = 7, .rows = 5});
    model.maximize = seed % 2 == 0;
    model.offset = 2.5;
    expect_optimum(model, optimum_by_enumeration(model));
  }
  for (const auto& [name, optimum] : {std::pair{"mps_ranges.mps", -7777.0},
                                      {"mps_bound_types.mps", -9.5},
                                      {"mps_sos1.mps", -30},
                                      {"mps_semicontinuous.mps", 5},
                                      {"mps_quadobj.mps", -3},
                                      {"mps_odd_names.mps", -32},
                                      {"lp_indicator.lp", 28}})
    expect_optimum(read(case_file(name)), optimum);
  expect_optimum(lp("max\n x + y\nst\n [ x^2 + x*y + y^2 ] <= 12\ngen\n x y\nend"), 4);
}

TEST_F(Solutions, EverySolversFormatIsRead) {
  const Model model = lp("min\n crate + idle + drum\nend");
  const std::string scip = "solution status: optimal solution found\nobjective value: 6\n";
  const std::string highs = "Model status\nOptimal\n\n# Primal solution values\nFeasible\nObjective 6\n";
  for (const std::string& text : std::vector<std::string>{
           "=obj= 6\ndrum 5\ncrate 1", scip + "crate   1 \t(obj:1)\ndrum 5 (obj:1)\nindslack_c 2 (obj:0)\n",
           "# Solution for model m\r\n# Objective value = 6\r\ncrate 1\r\nidle -0\r\ndrum 5e0\r\n",
           highs + "# Columns 3\ncrate 1\nidle 0\ndrum 5\n# Rows 1\ncrate 19\n",
           highs + "# Columns -2 sparse\ncrate 1 0\ndrum 5 2\n",
           // NOLINTNEXTLINE(bugprone-suspicious-missing-comma): one file, too long for a line.
           "Columns\n Index Status Lower Upper Primal Dual Type Name\n 0 0 10 1 Integer crate\n 2 BS 0 inf 5 "
           "0 drum\nRows\n"})
    EXPECT_THAT(read_solution(model, save("a.sol", text)), ElementsAre(1, 0, 5)) << text;
}

TEST_F(Solutions, AStatedObjectiveIsComparedWithTheValues) {
  const Model model = lp("max\n 2 x + 100\nend");
  for (const std::string opening :
       {"=obj=", "objective value:", "# Objective value =", "Model status\nOptimal\nObjective"})
    for (const std::string stated : {" 106", " 1.06000001e+02", " 6", " -106"}) {
      std::string discrepancy;
      const auto file = save("a.sol", opening + stated + "\n# Columns 1\nx 3\n");
      EXPECT_THAT(read_solution(model, file, &discrepancy), ElementsAre(3));
      EXPECT_EQ(discrepancy.empty(), stated.starts_with(" 1")) << opening << stated;
    }
}

TEST_F(Solutions, WrittenValuesComeBackExactly) {
  const Model model = read(case_file("mps_fixed_names_with_blanks.mps"));
  write_solution(model, std::vector{0.0, 5.0}, folder / "a.sol");
  EXPECT_EQ(read_file(folder / "a.sol"), "=obj= -25\ndrum 2 5\n");
  for (const std::vector<double>& x : {std::vector{1.0 / 3, -1e-12}, std::vector{0.0, 0.0}}) {
    write_solution(model, x, folder / "a.sol.gz");
    EXPECT_EQ(read_solution(model, folder / "a.sol.gz"), x);
  }
}

TEST_F(Solutions, Refusals) {
  const Model model = lp("min\n x + y\nend");
  for (const auto& [text, message] : {std::pair{"x 1\nz 2\n", "a.sol:2: the model has no column 'z'"},
                                      {"x 1\nx 2\n", ":2: column 'x' is listed twice"},
                                      {"x 1,5\n", ":1: '1,5' is not a number"},
                                      {"x\n", ":1: expected a column's name and its value"},
                                      {"=infeas=\n", "holds no solution"},
                                      {"# nothing\n", "holds no solution"},
                                      {"Model status\nOptimal\n# Columns 2\nx 1\n", "cut off"}})
    EXPECT_THAT(refusal([&] { return read_solution(model, save("a.sol", text)); }), HasSubstr(message));
}

}  // namespace
}  // namespace dejamip::testing
