#include <fmt/format.h>
#include <gmock/gmock.h>

#include "io/scratch_files.hpp"
#include "support/oracle.hpp"

namespace dejamip::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Numbers = std::vector<double>;
using Terms = std::vector<QuadraticTerm>;
using Pairs = std::initializer_list<std::pair<std::string, std::string>>;
using enum ColumnType;
using Cases = ScratchFiles;
using Mps = ScratchFiles;
using Lp = ScratchFiles;

/// Rows, columns and bounds up to where each test goes on.
const std::string start = "NAME t\nROWS\n N obj\n L r\nCOLUMNS\n x obj 1 r 1\n y obj 2 r 1\n z r 1\n";

/// The case files' common model, with its costs times `sign`.
Model workshop(double sign, bool maximize, double upper) {
  Model model{.maximize = maximize};
  model.add_column(7 * sign, 0, upper, integer);
  model.add_column(5 * sign, 0, upper, integer);
  model.add_row(-infinity, std::vector<Entry>{{0, 4}, {1, 3}}, 19);
  model.add_row(-infinity, std::vector<Entry>{{0, 3}, {1, 1}}, 10);
  return model;
}

TEST_F(Cases, EverySpellingOfTheWorkshopGivesTheSameModel) {
  for (const std::string name :
       {"plain.mps", "extra_n_row_rhs.mps", "fortran_exponent.mps", "crlf_tabs.mps", "lower_case.mps",
        "free_short_names.mps", "odd_names.mps", "fixed_names_with_blanks.mps", "gzip.mps.gz"})
    EXPECT_EQ(numbers_of(read(case_file("mps_" + name))), workshop(-1, false, 10)) << name;
  for (const std::string name : {"objsense_next_line", "objsense_same_line", "pulp_sense_comment"})
    EXPECT_EQ(numbers_of(read(case_file("mps_" + name + ".mps"))), workshop(1, true, 10)) << name;
  for (const std::string name :
       {"bom", "british_spelling", "repeated_terms", "constant_on_left", "bracket_names"})
    EXPECT_EQ(numbers_of(read(case_file("lp_" + name + ".lp"))), workshop(1, true, infinity)) << name;
  EXPECT_EQ(numbers_of(read(case_file("mps_integer_lower_bound_only.mps"))), workshop(-1, false, infinity));
  EXPECT_EQ(read(case_file("lp_lower_case_crlf.lp")).offset, 100);
  EXPECT_EQ(optimum_by_enumeration(read(case_file("mps_objective_constant.mps"))), 132);
  EXPECT_EQ(optimum_by_enumeration(read(case_file("mps_lazycons.mps"))), -29);
}

TEST_F(Cases, NamesAreKept) {
  EXPECT_THAT(read(case_file("mps_odd_names.mps")).column_names, ElementsAre("x[1,\"Zürich\"]", "y(a;b)#2"));
  EXPECT_THAT(read(case_file("mps_fixed_names_with_blanks.mps")).row_names,
              ElementsAre("wood a", "labour b"));
  EXPECT_THAT(read(case_file("lp_bracket_names.lp")).column_names, ElementsAre("make[0,1]", "make[1,1]"));
}

TEST_F(Cases, BoundsAndSides) {
  Model model = read(case_file("mps_bound_types.mps"));
  EXPECT_EQ(model.lower, (Numbers{-infinity, -infinity, 2.5, 0, 0, 2, -6}));
  EXPECT_EQ(model.upper, (Numbers{infinity, infinity, 2.5, 1, 4, infinity, -2}));
  EXPECT_EQ(model.integer_count(), 3);
  EXPECT_THAT(warnings, IsEmpty());
  model = read(case_file("lp_bounds_forms.lp"));
  EXPECT_EQ(model.lower, (Numbers{-infinity, -infinity, 2.5, -6, 2, 0}));
  EXPECT_EQ(model.upper, (Numbers{infinity, infinity, 2.5, -2, infinity, 0}));
  model = read(case_file("mps_ranges.mps"));
  EXPECT_EQ(model.row_lower, (Numbers{5, 3, 2, 5}));
  EXPECT_EQ(model.row_upper, (Numbers{7, 5, 5, 8}));
  EXPECT_EQ(read(case_file("mps_infinity_1e30.mps")).row_upper[2], infinity);
  EXPECT_EQ(read(case_file("mps_no_columns_constant.mps")).offset, 4);
}

TEST_F(Cases, BeyondPlainModels) {
  const Terms square{{0, 0, 1}, {0, 1, 1}, {1, 1, 1}};
  EXPECT_EQ(read(case_file("mps_quadobj.mps")).quadratic_cost, square);
  EXPECT_EQ(read(case_file("lp_quadratic_half.lp")).quadratic_cost, square);
  EXPECT_EQ(read(case_file("lp_indicator.lp")).indicators.at(0), (Indicator{2, 2, false}));
  EXPECT_EQ(read(case_file("mps_sos1.mps")).sets.at(0), (SpecialOrderedSet{"choice", 1, {{0, 1}, {1, 2}}}));
  EXPECT_EQ(read(case_file("mps_semicontinuous.mps")).type,
            (std::vector{semicontinuous, continuous, semicontinuous}));
}

TEST_F(Cases, RefusalsNameTheFileTheLineAndTheCause) {
  for (const auto& [name, message] :
       Pairs{{"bad_empty.mps", ": the file is empty"},
             {"bad_empty.lp", ": the file is empty"},
             {"bad_html.lp", ":1: this is a web page"},
             {"bad_truncated.mps", ":14: the file ends without ENDATA"},
             {"bad_truncated.lp", ":5: the file ends without End"},
             {"bad_nan.mps", ":8: 'nan' is not a number"},
             {"bad_decimal_comma.mps", ":8: '4,9' is not a number: write a decimal point"},
             {"bad_unknown_row.mps", ":10: row 'wod' was never declared"},
             {"bad_product_term.lp", ":4: a product or power of columns must stand in square brackets"},
             {"ambiguous/duplicate_entry.mps", ":10: column 'crate' has two entries in row 'wood'"},
             {"ambiguous/split_column.mps", ":11: column 'crate' appears in two places"},
             {"ambiguous/quadobj_both_triangles.mps", ":16: QUADOBJ holds one triangle"},
             {"ambiguous/lp_solve_dialect.lp", ":1: this is lp_solve's LP dialect"}})
    EXPECT_THAT(refusal([&] { read(case_file(name)); }), HasSubstr(name + message));
}

TEST_F(Cases, AmbiguousFilesSayWhichReadingWasTaken) {
  EXPECT_EQ(optimum_by_enumeration(read(case_file("ambiguous/marker_without_bounds.mps"))), -12);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("'crate' has no bounds: read as binary")));
  for (const std::string ending : {"mps", "lp"}) {
    EXPECT_EQ(read(case_file("ambiguous/negative_upper_bound." + ending)).lower[0], 0);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("column 'a' has the upper bound -2")));
  }
  EXPECT_EQ(read(case_file("ambiguous/two_rhs_sets.mps")).row_upper, (Numbers{19, 0}));
  EXPECT_THAT(warnings, ElementsAre(HasSubstr(":15: only the section's first set, 'RHS', is used")));
  EXPECT_EQ(optimum_by_enumeration(read(case_file("ambiguous/bound_on_unknown_column.mps"))), -26);
  EXPECT_THAT(warnings.at(0), HasSubstr(":17: column 'drun' is in no row"));
}

TEST_F(Mps, TheSenseMayStandAnywhere) {
  for (const std::string sense :
       {"OBJSENSE MAX\n", "OBJSENSE\n    MAXIMIZE\n", "objsense\nmaximise\n", "OBJSENSE  Maximize\n"}) {
    EXPECT_TRUE(mps(sense + start + "ENDATA").maximize) << sense;
    EXPECT_TRUE(mps(start + sense + "ENDATA").maximize) << sense;
  }
  EXPECT_FALSE(mps("*SENSE:Maximize\nOBJSENSE\n MIN\n" + start + "ENDATA").maximize);
}

TEST_F(Mps, ObjnameChoosesAmongTheNRows) {
  const std::string body = "ROWS\n N a\n N b\nCOLUMNS\n x a 1 b 2\nRHS\n a 3 b 4\nRANGES\n R a 1\n";
  for (const std::string& text : {"OBJNAME\n b\n" + body, body + "OBJNAME b\n"}) {
    const Model model = mps(text + "ENDATA");
    EXPECT_EQ(model.cost, Numbers{2});
    EXPECT_EQ(model.offset, -4);
    EXPECT_EQ(model.row_count(), 0);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("range on the N row 'a' is ignored")));
  }
}

TEST_F(Mps, NamesMayLookLikeKeywordsOrComments) {
  const Model model =
      mps("NAME\nROWS\nN *OBJ* $ cost\nG RHS\nCOLUMNS\nname RHS 1 *OBJ* 2\n  RANGES RHS 3 * note\n"
          "RHS\nRHS RHS 9/2\nBOUNDS\nUP name 5\nMI RANGES\nENDATA\n");
  EXPECT_THAT(model.column_names, ElementsAre("name", "RANGES"));
  EXPECT_EQ(model.cost, (Numbers{2, 0}));
  EXPECT_EQ(model.row_lower, Numbers{4.5});
  EXPECT_EQ(model.upper[0], 5);
  EXPECT_EQ(model.lower[1], -infinity);
}

TEST_F(Mps, BlanksInOnlyAColumnsNameSwitchToFixedColumns) {
  const Model model =
      mps("ROWS\n N  obj\nCOLUMNS\n    x         obj                  1\n"
          "    x 2       obj                  3\nBOUNDS\n FR BND       x 2\nENDATA\n");
  EXPECT_THAT(model.column_names, ElementsAre("x", "x 2"));
  EXPECT_EQ(model.lower, (Numbers{0, -infinity}));
}

TEST_F(Mps, InfinityHasManySpellings) {
  for (const std::string word : {"inf", "+Inf", "INFINITY", "1e20", "10E20", "1e+308", "1e999", "1.0D+30"})
    EXPECT_EQ(mps(fmt::format("{}BOUNDS\n UP B x 1\n UI B x {}\nENDATA", start, word)).upper[0], infinity)
        << word;
}

TEST_F(Mps, SemiIntegerColumns) {
  const std::string marked =
      "ROWS\n N o\nCOLUMNS\n M 'MARKER' 'INTORG'\n x o 1\n M 'MARKER' 'INTEND'\nBOUNDS\n";
  EXPECT_EQ(mps(start + "BOUNDS\n SI B x 7\n LO B x 1.5\nENDATA").type[0], semiinteger);
  EXPECT_EQ(mps(marked + " SC B x 7\n LO B x 2\nENDATA").type[0], semiinteger);
  EXPECT_EQ(mps(marked + " LO B x 1.5\n SC B x 7\nENDATA").type[0], semiinteger);
  EXPECT_EQ(mps(marked + " SC B x 7\n LO B x 1.5\nENDATA").type[0], semicontinuous);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("read as semi-continuous")));
}

TEST_F(Mps, EveryDialectOfSets) {
  const std::vector<SpecialOrderedSet> expected{{"s", 2, {{0, 1}, {1, 2}}}};
  for (const std::string sets :
       {"SOS\n S2 s\n  x 1\n  y 2\n", "SOS\n S2 SOS s 5\n  s x 1\n  s y 2\n", "SOS\n S2 s\n x:1\n y:2\n",
        "SOS\n S2 s\n x\n y\n", "SETS\n S2 s\n  s x 1 y 2\n"})
    EXPECT_EQ(mps(start + sets + "ENDATA").sets, expected) << sets;
  EXPECT_EQ(mps("ROWS\n N o\nCOLUMNS\n S2 s 'MARKER' 'SOSORG'\n x o 1\n y o 1\n s 'MARKER' 'SOSEND'\n z o "
                "1\nENDATA")
                .sets,
            expected);
}

TEST_F(Mps, EveryDialectOfQuadraticTerms) {
  const Terms expected{{0, 0, 1}, {0, 1, 3}};
  const std::string triangle = " x x 2\n y x 3\n", whole = triangle + " x y 3\n";
  for (const std::string& section : {"QUADOBJ\n" + triangle, "QMATRIX\n" + whole, "QSECTION obj\n" + triangle,
                                     "QSECTION\n" + whole, "ENDATA\nNAME t\nQUADOBJ\n" + whole})
    EXPECT_EQ(mps(start + section + "ENDATA").quadratic_cost, expected) << section;
  for (const std::string& section :
       {std::string("QCMATRIX r\n x x 1\n x y 1.5\n y x 1.5\n"), "QSECTION r\n" + triangle})
    EXPECT_EQ(mps(start + section + "ENDATA").quadratic_rows.at(0), (QuadraticRow{0, expected})) << section;
  EXPECT_EQ(mps(start + "CSECTION k 0.0 RQUAD\n x\n y\n z\nENDATA").quadratic_rows.at(0),
            (QuadraticRow{1, {{0, 1, -2}, {2, 2, 1}}}));
}

TEST_F(Mps, LazyRowsHoldAndUserCutsAreLeftOut) {
  const Model model =
      mps("ROWS\n N o\nUSERCUTS\n L cut\nLAZYCONS 2\n G lazy\nCOLUMNS\n b cut 1 lazy 2\n"
          "BOUNDS\n BV B b\nINDICATORS\n IF lazy b 1\nENDATA");
  EXPECT_THAT(model.row_names, ElementsAre("lazy"));
  EXPECT_EQ(model.rows[0][0], (Entry{0, 2}));
  EXPECT_EQ(model.indicators.at(0), (Indicator{0, 0, true}));
}

TEST_F(Mps, Refusals) {
  for (const auto& [text, message] :
       Pairs{{"GENCONS\n", ":9: general constraints (GENCONS) are not supported"},
             {"PWLOBJ\n", ":9: piecewise-linear objectives"},
             {"ROWS\n N o2 2 1 0 0\n", ":10: multiple objectives"},
             {"CSECTION k 0 PEXP\n", ":9: cones of type 'PEXP'"},
             {"BOUDNS\n", ":9: 'BOUDNS' is not a section"},
             {"ROWS\n L r\n", ":10: row 'r' is declared twice"},
             {" w r inf\n", ":9: the coefficient inf is infinite"},
             {" w r 1 r 2\n", ":9: the line has two entries"},
             {"RHS\n B r 1\n B r 2\n", ":11: row 'r' has a second, different right-hand side"},
             {"BOUNDS\n UP B x\n", ":10: the UP bound of 'x' has no value"},
             {"BOUNDS\n XX B x 1\n", ":10: 'XX' is not a bound type"},
             {"OBJSENSE\n BIG\n", ":10: 'BIG' is not a sense"},
             {"OBJNAME r\n", ":9: OBJNAME 'r' is not an N row"},
             {"INDICATORS\n IF r x 1\n", ":10: the indicator 'x' is not binary"},
             {" " + std::string(5000, 'n') + " r 1\n", "longer than the limit of 4096 bytes"}})
    EXPECT_THAT(refusal([&] { mps(start + text + "ENDATA\n"); }), HasSubstr(message));
}

TEST_F(Lp, GurobiCplexAndXpressSpellTheSameModel) {
  const Model gurobi = lp(R"(\ Model plant
\ LP format - for model browsing. Use MPS format to capture full model detail.
Maximize
  3 x[-1,a] + 2 New-York - end + bin + 5 + [
   - 2 x[-1,a] ^2 ] / 2
Subject To
 GC0: bin = 1 -> x[-1,a] + New-York <= 3
Lazy Constraints 2
 R1: x[-1,a] + end <= 9
Bounds
 2 <= New-York <= 7
 1.5 <= end <= 4
Binaries
 bin
Generals
 New-York
Semi-continuous
 New-York end
SOS
 s0:  S1 :: x[-1,a]:1 end:2
End)");
  const Model cplex = lp(R"(\ENCODING=ISO-8859-1
Maximize
 obj1: 3 x(1)#0 + 2 y - z + b + [ - 2 x(1)#0 ^2 ] / 2 + 5
Subject To
 i1: b = 1 -> x(1)#0 + y =< 3
Lazy Constraints
 l1: x(1)#0 + z <= 9
User Cuts
 u1: z <= 9
Bounds
 2 <= y <= 7
 1.5 <= z <= 4
Binaries
 b
Generals
 y
Semi-Continuous
 y  z
SOS
 s1: S1 ::  x(1)#0 : 1  z : 2
End)");
  const Model xpress = lp(R"(Maximize
__OBJ___: 5 + 3 x + 2 y - z + b + [ - 2 x^2 ] / 2
Subject To
R5: b=1 ->  x + y <= 3
          x + z <= 9
SOS1: x + 2 z = S1
Bounds
y <= 7
z <= 4
Binaries
b
Semi Continuous
z > 1.5
Semi Integers
y > 2
End)");
  EXPECT_EQ(gurobi.name, "plant");
  EXPECT_THAT(gurobi.column_names, ElementsAre("x[-1,a]", "New-York", "end", "bin"));
  EXPECT_EQ(gurobi.type, (std::vector{continuous, semiinteger, semicontinuous, integer}));
  EXPECT_EQ(gurobi.objective(Numbers{2, 1, 1, 1}), 6 + 2 - 1 + 1 + 5 - 4);
  EXPECT_EQ(gurobi.sets.size() + gurobi.indicators.size() + gurobi.row_count(), 4);
  EXPECT_EQ(numbers_of(cplex), numbers_of(gurobi));
  EXPECT_EQ(numbers_of(xpress), numbers_of(gurobi));
}

TEST_F(Lp, AColumnThatStandsForTheConstantGoesToTheOffset) {
  for (const Model& model :
       {lp("max \no:\n+5 ONE_VAR_CONSTANT\n+3 x\n\ns.t.\n\nbounds\n   1 <= ONE_VAR_CONSTANT <= 1\nend\n"),
        lp("Maximize\n  5 Constant + 3 x\nSubject To\nBounds\n Constant = 1\nEnd\n"),
        mps("ROWS\n N o\n E c_e_ONE_VAR_CONSTANT\nCOLUMNS\n ONE_VAR_CONSTANT o 5 c_e_ONE_VAR_CONSTANT 1\n x "
            "o 3\n"
            "RHS\n RHS c_e_ONE_VAR_CONSTANT 1\nENDATA\n")}) {
    EXPECT_EQ(model.offset, 5);
    EXPECT_EQ(model.cost, (Numbers{0, 3}));
  }
  EXPECT_EQ(lp("max\n 5 Constant\nbounds\n Constant <= 1\nend").offset, 0);
}

TEST_F(Lp, NamesMayLookLikeKeywordsOrNumbers) {
  const Model model =
      lp("Maximize\nOBJ: 7 bin + 5 end + inflow + nano + 2e1e1\nSubject To\nbounds: free - st >= 0\n"
         "end + max <= 4\ngen + inf <= 3\nBounds\n free free\ninf <= 2\nGenerals\nbin\nend\nEnd\n");
  EXPECT_THAT(model.column_names,
              ElementsAre("bin", "end", "inflow", "nano", "e1", "free", "st", "max", "gen", "inf"));
  EXPECT_THAT(model.row_names, ElementsAre("bounds", "c2", "c3"));
  EXPECT_EQ(model.cost[4], 20);
  EXPECT_EQ(model.lower[5], -infinity);
  EXPECT_EQ(model.upper[9], 2);
  EXPECT_TRUE(model.is_integer(0) && model.is_integer(1) && model.upper[1] == infinity);
}

TEST_F(Lp, AHeaderOfHashLinesIsSkipped) {
  EXPECT_EQ(lp("#Client: none\n#Date: today\nMinimize\n 2 x\nEnd\n").cost, Numbers{2});
}

TEST_F(Lp, FormsOfRows) {
  const Model model =
      lp("min\nsubject to:\n c2: 9 >= x + 1 >= 4\n x[a:b] - - y == 1.9D+01\n 2nd-row: 3 * x > -inf\n"
         " empty: <= 3\n none: 0 >= -5\n back : 7 >= x\n last:\n+1.0 x\n-1 x\n<\n2\nend");
  EXPECT_THAT(model.row_names, ElementsAre("c2", "c2_", "2nd-row", "empty", "none", "back", "last"));
  EXPECT_EQ(model.row_lower, (Numbers{3, 19, -infinity, -infinity, -5, -infinity, -infinity}));
  EXPECT_EQ(model.row_upper, (Numbers{8, 19, infinity, 3, infinity, 7, 2}));
  EXPECT_EQ(dot(model.rows[1], Numbers{0, 1, 1}), 2);
  EXPECT_TRUE(model.rows[6].empty());
}

TEST_F(Lp, BracketsInRowsAreHalvedOnlyWhenTheySaySo) {
  const Model model = lp("min\n x\nst\n [x*y + 2 y x] <= 1\n x - [ 4 y ^ 2 ] / 2 <= 1\nend");
  EXPECT_EQ(model.quadratic_rows, (std::vector<QuadraticRow>{{0, {{0, 1, 3}}}, {1, {{1, 1, -2}}}}));
}

TEST_F(Lp, Refusals) {
  for (const auto& [text, message] :
       Pairs{{" x + 4,9 y <= 1\n", ":4: '4,9' is not a number"},
             {" x <= nan\n", ":4: expected a number as the right-hand side"},
             {" x + nan <= 1\n", ":4: 'nan' is not a number"},
             {" x <= 2 y\n - x >= 1\n", ":4: expected the end of the line"},
             {" 2 (x + y) <= 1\n", ":4: '(x' is not a column's name"},
             {" \u2212x <= 1\n", "typographic dash"},
             {" 1 <= x >= 0\n", ":4: two comparisons"},
             {" [ x ^ 3 ] <= 1\n", ":4: only squares"},
             {" b = 1 <-> x <= 1\n", ":4: indicators with <->"},
             {" x = 1 -> y <= 1\n", ":4: the indicator 'x' is not binary"},
             {"Generals\n x, y\n", ":5: 'x,' is not a column's name"},
             {"Genrals\n x\n", ":5: expected +, -"},
             {"General Constraints\n g: r = MAX ( x , y )\n", ":5: general constraints"},
             {"PWLObj\n x: (1, 1)\n", ":4: piecewise-linear objectives"},
             {"Maximize\n x\n", ":4: a second objective"}})
    EXPECT_THAT(refusal([&] { lp("Minimize\n x\nSubject To\n" + text + "End\n"); }), HasSubstr(message));
  EXPECT_THAT(refusal([&] { lp("Minimize multi-objectives\n a: Priority=1\n x\nEnd\n"); }),
              HasSubstr(":1: multiple objectives"));
}

}  // namespace
}  // namespace dejamip::testing
