#include "io/table.hpp"

#include <gmock/gmock.h>

#include "scratch_files.hpp"

namespace dejamip {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Tables : public testing::ScratchFiles {
 protected:
  Table table(std::string_view text) { return Table::read(save("a.csv", text)); }
  std::vector<double> numbers(std::string_view text) { return table(text).numbers(std::vector{0, 1}); }
  std::string refusal(std::string_view text) {
    return testing::refusal([&] { numbers(text); });
  }
};

TEST_F(Tables, ReadAlikeHoweverASpreadsheetSavedThem) {
  for (const char* text : {"a,\"x[1,2]\"\n1.5,-2\n3,4e2\n", "\uFEFFa;x[1,2]\r\n1,5;-2\r\n3;4E+02\r\n;\r\n",
                           "a\tx[1,2]\n1,5\t-2\n\n3\t400", "sep=|\na|x[1,2]\n1.5|-2|\n3|+400\n",
                           "\"a\", \"x[1,2]\"\r\"1.5\" , -2\r3,400\r"}) {
    EXPECT_THAT(table(text).header, ElementsAre("a", "x[1,2]")) << text;
    EXPECT_THAT(numbers(text), ElementsAre(1.5, -2, 3, 400)) << text;
  }
}

TEST_F(Tables, NameTheCellThatIsWrong) {
  EXPECT_THAT(refusal("a,b\n1,2\n\n3\n"), HasSubstr("a.csv:4: the cell in column 'b' is empty"));
  for (const std::string cell : {"#N/A", "inf", "1/2", "5%", "1e99", "1,234"})
    EXPECT_THAT(refusal("a,b\n1,\"" + cell + "\"\n"), HasSubstr(":2: the cell in column 'b' is '" + cell));
  EXPECT_THAT(refusal("a;b\n1,5;1.234\n"), HasSubstr("'1.234', which is not a number with a decimal comma"));
  EXPECT_THAT(refusal("a;b\n950;1.200\n"), HasSubstr("no thousands separator"));
  EXPECT_THAT(refusal("a;b;c\n1.25;2;1,5\n"), HasSubstr("'1.25'"));
  EXPECT_THAT(refusal("a,b\n1,\"2\"x\n"), HasSubstr("after its closing quote"));
  EXPECT_THAT(refusal("a,b\n1,5,2\n"), HasSubstr(":2: this row has 3 cells"));
  EXPECT_THAT(refusal("a,a\n1,2\n"), HasSubstr("two columns are called 'a'"));
  EXPECT_THAT(refusal("a,b\n1,\"2\n3,4\n"), HasSubstr(":2: a quote is never closed"));
  EXPECT_THAT(refusal("a,b\n"), HasSubstr("at least one row"));
}

TEST_F(Tables, AreWrittenAsTheyCame) {
  table("\uFEFFsep=|\na|b\n5\" pipe|\"x|\ny\"\n").write(folder / "b.csv");
  EXPECT_EQ(read_file(folder / "b.csv"), "\uFEFFa|b\n\"5\"\" pipe\"|\"x|\ny\"\n");
}

TEST_F(Tables, KeepTextAsText) {
  const Table written{.header = {"=name", "b"}, .rows = {{"@SUM(1)", "-2"}, {"say \"a,\"\nand go", "-x"}}};
  written.write(folder / "b.csv");
  EXPECT_EQ(read_file(folder / "b.csv"),
            "\"'=name\",b\n\"'@SUM(1)\",-2\n\"say \"\"a,\"\"\nand go\",\"'-x\"\n");
  EXPECT_EQ(Table::read(folder / "b.csv").header, written.header);
  EXPECT_EQ(Table::read(folder / "b.csv").rows, written.rows);
}

}  // namespace
}  // namespace dejamip
