#include <fmt/format.h>

#include <array>
#include <map>

#include "io/io.hpp"
#include "io/name_table.hpp"
#include "io/words.hpp"

namespace dejamip {
namespace {

using namespace io;

enum class Section {
  none,
  presolved,
  block_count,
  default_master,
  block_rows,
  master_rows,
  block_columns,
  columns
};

constexpr auto keywords =
    std::to_array<std::pair<std::string_view, Section>>({{"PRESOLVED", Section::presolved},
                                                         {"NBLOCKS", Section::block_count},
                                                         {"CONSDEFAULTMASTER", Section::default_master},
                                                         {"BLOCK", Section::block_rows},
                                                         {"BLOCKCONSS", Section::block_rows},
                                                         {"BLOCKCONS", Section::block_rows},
                                                         {"MASTERCONSS", Section::master_rows},
                                                         {"MASTERCONS", Section::master_rows},
                                                         {"BLOCKVARS", Section::block_columns},
                                                         {"BLOCKVAR", Section::block_columns},
                                                         {"MASTERVARS", Section::columns},
                                                         {"MASTERVAR", Section::columns},
                                                         {"LINKINGVARS", Section::columns},
                                                         {"LINKINGVAR", Section::columns}});

Section section_named(std::string_view word) {
  const auto found =
      std::ranges::find_if(keywords, [&](const auto& each) { return equals_any_case(word, each.first); });
  return found == keywords.end() ? Section::none : found->second;
}

class DecReader {
 public:
  DecReader(const Model& model, const std::filesystem::path& file)
      : text_(file), placed_(model.row_count(), Decomposition::open) {
    for (int i = 0; i < model.row_count(); ++i)
      if (const std::string name = model.row_name(i); !rows_.contains(name)) {
        rows_.add(name);
        row_of_name_.push_back(i);
      }
    for (int j = 0; j < model.column_count(); ++j)
      if (const std::string name = model.column_name(j); !columns_.contains(name)) columns_.add(name);
  }

  Decomposition read() {
    for (std::string_view line; text_.next(line);) {
      line = trim(line);
      // A name may hold blanks or a backslash, or be a keyword that is not written in capitals.
      const bool is_keyword = std::ranges::count(keywords, line, &decltype(keywords)::value_type::first) > 0;
      if (!is_keyword && !awaits_number_ && (lists_rows() ? rows_ : columns_).contains(line) &&
          section_ != Section::none) {
        take_name(line);
        continue;
      }
      line = line.substr(0, line.find('\\'));
      for (std::string_view word; !(word = take_word(line)).empty();) take(word);
    }
    if (awaits_number_) text_.fail("the file ends where a number should follow");
    if (!declared_) text_.fail_at(0, "NBLOCKS is missing, so this is no .dec file");
    if (*declared_ != numbers_.size())
      text_.fail_at(0, fmt::format("NBLOCKS is {}, but {} are listed; is the file cut off?", *declared_,
                                   numbers_.size()));
    if (default_master_) std::ranges::replace(placed_, Decomposition::open, Decomposition::master);
    return {static_cast<int>(numbers_.size()), std::move(placed_)};
  }

 private:
  [[nodiscard]] bool lists_rows() const {
    return section_ == Section::block_rows || section_ == Section::master_rows;
  }

  void take(std::string_view word) {
    if (awaits_number_) return take_number(word);
    const Section next = section_named(word);
    if (next == Section::none) return take_name(word);
    section_ = next;
    block_ = Decomposition::master;
    awaits_number_ = next != Section::master_rows && next != Section::columns;
  }

  void take_number(std::string_view word) {
    const double number = parse_number(word).value_or(-1);
    const bool is_switch = section_ == Section::presolved || section_ == Section::default_master;
    if (number < 0 || number != std::floor(number) || number > (is_switch ? 1 : 1e9))
      text_.fail(fmt::format("expected {}, found {}", is_switch ? "0 or 1" : "a whole number", quote(word)));
    awaits_number_ = false;
    if (section_ == Section::presolved && number == 1)
      text_.fail("these are the blocks of a model that GCG has presolved; write them with presolving off");
    if (section_ == Section::default_master) default_master_ = number == 1;
    if (section_ == Section::block_count) declared_ = static_cast<std::size_t>(number);
    if (section_ == Section::block_rows) block_ = numbers_.try_emplace(number, numbers_.size()).first->second;
    if (is_switch || section_ == Section::block_count) section_ = Section::none;
  }

  /// Columns follow from the rows, so their names are only checked.
  void take_name(std::string_view name) {
    if (section_ == Section::none)
      text_.fail(fmt::format("expected a keyword such as NBLOCKS or BLOCK, found {}", quote(name)));
    const int found = (lists_rows() ? rows_ : columns_).find(name);
    if (found == NameTable::absent)
      text_.fail(fmt::format("the model has no {} {}", lists_rows() ? "row" : "column", quote(name)));
    if (!lists_rows()) return;
    int& place = placed_[row_of_name_[found]];
    if (place != Decomposition::open) text_.fail(fmt::format("the row {} is listed twice", quote(name)));
    place = block_;
  }

  TextFile text_;
  NameTable rows_, columns_;
  std::vector<int> row_of_name_, placed_;
  Section section_ = Section::none;
  bool awaits_number_ = false, default_master_ = true;
  std::optional<std::size_t> declared_;
  std::map<double, int> numbers_;  ///< Files count their blocks from 1, or from 0.
  int block_ = Decomposition::master;
};

}  // namespace

Decomposition read_decomposition(const Model& model, const std::filesystem::path& file) {
  return DecReader(model, file).read();
}

void write_decomposition(const Model& model, const Decomposition& decomposition,
                         const std::filesystem::path& file) {
  std::vector<std::string> lists(decomposition.blocks + 1);
  NameTable names;
  for (int i = 0; i < model.row_count(); ++i) {
    const std::string name = model.row_name(i);
    if (names.contains(name) ||
        std::ranges::count(keywords, name, &decltype(keywords)::value_type::first) > 0)
      throw InputError(fmt::format("cannot write {}: the row name {} is repeated, or a keyword of the format",
                                   file.string(), quote(name)));
    names.add(name);
    lists[decomposition.block_of_row[i] + 1].append(name).append("\n");
  }
  std::string text = fmt::format("PRESOLVED\n0\nNBLOCKS\n{}\n", decomposition.blocks);
  for (int k = 1; k <= decomposition.blocks; ++k) text += fmt::format("BLOCK {}\n{}", k, lists[k]);
  write_text(file, text + "MASTERCONSS\n" + lists[0]);
}

}  // namespace dejamip
