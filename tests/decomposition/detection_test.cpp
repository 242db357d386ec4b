#include <gmock/gmock.h>

#include <set>

#include "block_models.hpp"
#include "families/families.hpp"
#include "io/scratch_files.hpp"
#include "reformulate/blocks/arrangement.hpp"
#include "reformulate/blocks/dantzig_wolfe.hpp"
#include "reformulate/blocks/detect.hpp"
#include "reformulate/blocks/picture.hpp"
#include "solve/models.hpp"

namespace dejamip {
namespace {

using blocks::Candidate;
using blocks::detect;
using testing::Entries;
using ::testing::HasSubstr;
constexpr int master = Decomposition::master;

/// The master's rows, and the set of each block's, under the rows' first numbers.
std::pair<std::set<int>, std::set<std::set<int>>> row_sets(const Decomposition& decomposition,
                                                           const std::vector<int>& origin = {}) {
  std::vector<std::set<int>> sets(decomposition.blocks + 1);
  for (int i = 0; i < decomposition.block_of_row.size(); ++i)
    sets[decomposition.block_of_row[i] + 1].insert(origin.empty() ? i : origin[i]);
  return {sets[0], {sets.begin() + 1, sets.end()}};
}

TEST(Detection, FindsTheTextbookBlocksHoweverRowsAndColumnsAreShuffledAndNamed) {
  struct Case {
    std::string_view family;
    std::vector<int> size;
    std::set<std::string> master;
    bool merges;
  };
  for (const Case& each : std::vector<Case>{{"binpacking", {30}, {"item"}, true},
                                            {"cutting", {10}, {"item"}, true},
                                            {"assignment", {5, 30}, {"job"}, false},
                                            {"pmedian", {20, 5}, {"point", "medians"}, false},
                                            {"colouring", {20, 40}, {"vertex"}, true},
                                            {"lotsizing", {10, 12}, {"capacity"}, false},
                                            {"routing", {8, 3}, {"customer"}, true}}) {
    SCOPED_TRACE(each.family);
    const Model model = generate(each.family, each.size, 1);
    const Decomposition found = detect(model).at(0).decomposition;
    for (int i = 0; i < model.row_count(); ++i)
      ASSERT_EQ(found.block_of_row[i] == master,
                each.master.contains(model.row_names[i].substr(0, model.row_names[i].find('_'))));
    for (unsigned seed = 0; seed < 3; ++seed) {
      const auto [other, origin] = testing::shuffled(model, seed);
      const Decomposition again = detect(other).at(0).decomposition;
      EXPECT_EQ(row_sets(again, origin), row_sets(found));
      EXPECT_EQ(blocks::reformulate(other, again).groups.size(), each.merges ? 1 : found.blocks);
    }
  }
}

TEST(Detection, BlocksThatDifferInOneNumberStayApart) {
  const Model model = generate("routing", std::vector{5, 3}, 1);
  const Decomposition found = detect(model).at(0).decomposition;
  for (std::vector<double> Model::* data : {&Model::cost, &Model::upper, &Model::row_upper}) {
    Model changed = model;
    (changed.*data)[2] += 1;
    EXPECT_EQ(blocks::reformulate(changed, found).groups.size(), 2);
  }
}

/// `count` clumps of 12 rows and 12 columns, in rows that all look alike. Each is tied to the next by a row
/// or a column.
Model clumps(int count, bool tied_by_rows, bool ring) {
  std::mt19937 random(1);
  Model model;
  for (int j = 0; j < 12 * count; ++j) model.add_column(1.0 + j, 0, 1, ColumnType::integer);
  const auto add_row = [&](int a, int b, int c, int d) {
    model.add_row(-infinity, Entries{{a, 2}, {b, 3}, {c, 4.0 + random() % 50}, {d, 5}}, 9);
  };
  for (int k = 0; k < count; ++k) {
    const int first = 12 * k, next = 12 * ((k + 1) % count);
    for (int i = 0; i < 12; ++i)
      add_row(first + i, first + (i + 1) % 12, first + (i + 3) % 12, first + (i + 7) % 12);
    if (next > 0 || ring) add_row(first, first + 1, tied_by_rows ? next + 5 : first + 2, next + 6);
  }
  return model;
}

TEST(Detection, TheGraphMethodsFindWhatNoRowClassShows) {
  for (const auto& [rule, ring, master_rows, most_linking] :
       {std::tuple("4 parts, linked by rows", true, 4, 0),
        std::tuple("4 parts, linked by columns", true, 0, 4), std::tuple("staircase of 4", false, 0, 9)}) {
    SCOPED_TRACE(rule);
    const Model model = clumps(4, master_rows > 0, ring);
    EXPECT_TRUE(detect(model, {.quick = true}).empty());
    const Decomposition found = detect(model, {.rule = rule}).at(0).decomposition;
    const blocks::Outline outline(model, found);
    EXPECT_EQ(found.blocks, 4);
    EXPECT_EQ(outline.master_rows, master_rows);
    EXPECT_LE(outline.linking_columns, most_linking);
    const auto [other, origin] = testing::shuffled(model, 1);
    EXPECT_EQ(row_sets(detect(other, {.rule = rule}).at(0).decomposition, origin), row_sets(found));
    EXPECT_GE(detect(model).size(), 3);
  }
}

TEST(Detection, NamesTellApartRowsThatLookAlike) {
  Model model = clumps(6, true, true);
  for (int i = 0; i < model.row_count(); ++i)
    model.row_names.push_back((i % 13 == 12 ? "tie[" : "own[") + std::to_string(i) + "]");
  const Candidate found = detect(model, {.quick = true}).at(0);
  EXPECT_EQ(found.rule, "master by name: tie*");
  EXPECT_EQ(found.decomposition.blocks, 6);
}

TEST(Detection, FindsComponentsAndNothingInADenseOrEmptyModel) {
  Model model = testing::knapsack(1, 20, 5);
  EXPECT_TRUE(detect(model).empty());
  EXPECT_TRUE(detect({}).empty());
  Entries row;
  for (int j = 0; j < 20; ++j) row.push_back({model.add_column(-1, 0, 1, ColumnType::integer), 2.0 + j});
  model.add_row(-infinity, row, 50);
  EXPECT_EQ(detect(model).at(0).rule, "components");
}

TEST(Picture, ShowsEachBlockAndStaysSmall) {
  const Model model = generate("assignment", std::vector{40, 600}, 1);
  const std::string svg = blocks::picture(model, detect(model, {.quick = true}).at(0).decomposition);
  EXPECT_THAT(svg, HasSubstr("40 blocks, 600 master rows"));
  int shaded = 0;
  for (std::size_t at = 0; (at = svg.find("#bcd9f2", at + 1)) != std::string::npos;) ++shaded;
  EXPECT_EQ(shaded, 40);
  EXPECT_LT(svg.size(), 1'000'000);
}

class DecFile : public testing::ScratchFiles {
 protected:
  Decomposition dec(const std::string& text) { return read_decomposition(model, save("a.dec", text)); }

  Model model = [] {
    Model named;
    for (const char* name : {"x", "y", "z", "w"}) named.add_column(1, 0, 1, ColumnType::integer, name);
    named.add_row(0, Entries{{0, 1}, {1, 1}}, 1, "a");
    named.add_row(0, Entries{{2, 1}, {3, 1}}, 1, "b c");
    named.add_row(0, Entries{{0, 1}, {2, 1}}, 1, "block");
    return named;
  }();
  const Decomposition expected{2, {0, 1, master}};
};

TEST_F(DecFile, WhatIsWrittenIsReadBack) {
  for (const char* name : {"a.dec", "a.dec.gz"}) {
    write_decomposition(model, expected, folder / name);
    EXPECT_EQ(read_decomposition(model, folder / name), expected);
  }
  EXPECT_EQ(read_file(folder / "a.dec"),
            "PRESOLVED\n0\nNBLOCKS\n2\nBLOCK 1\na\nBLOCK 2\nb c\nMASTERCONSS\nblock\n");
}

TEST_F(DecFile, ReadsTheFormsThatPeopleWrite) {
  EXPECT_EQ(
      dec("\xEF\xBB\xBF\\\\ note\r\nnblocks 2\r\n\r\nBlock 0\r\n  a \\ first\r\nBLOCKCONSS\r\n1\r\nb c"),
      expected);
  EXPECT_EQ(dec("NBLOCKS\n2\nBLOCK 1\na\nBLOCKVARS 1\nx\ny\nBLOCK 2\nb c\nLINKINGVARS\nMASTERCONS\nblock\n"),
            expected);
  EXPECT_EQ(blocks::finished(model, dec("CONSDEFAULTMASTER\n0\nNBLOCKS\n0\nMASTERCONSS\nblock\n")), expected);
  EXPECT_EQ(blocks::finished(model, dec("CONSDEFAULTMASTER\n0\nNBLOCKS\n2\nBLOCK 1\na\nBLOCK 2\nb c\n")),
            expected);
}

TEST_F(DecFile, NamesEachFault) {
  for (const auto& [text, cause] : std::vector<std::pair<std::string, std::string>>{
           {"NBLOCKS\n1\nBLOCK 1\nq\n", "a.dec:4: the model has no row 'q'"},
           {"NBLOCKS\n1\nBLOCK 1\na\nMASTERCONSS\na\n", "'a' is listed twice"},
           {"NBLOCKS\n1\nBLOCK 1\na\nMASTERVARS\nv\n", "no column 'v'"},
           {"NBLOCKS\n2\nBLOCK 1\na\n", "NBLOCKS is 2, but 1 are listed"},
           {"PRESOLVED\n1\n", "presolved"},
           {"NBLOCKS\ntwo\n", "expected a whole number"},
           {"NBLOCKS\n", "ends where a number"},
           {"BLOCK 1\na\n", "NBLOCKS is missing"},
           {"Minimize\n", "expected a keyword"}})
    EXPECT_THAT(testing::refusal([&] { dec(text); }), HasSubstr(cause));
}

}  // namespace
}  // namespace dejamip
