#include <optional>

#include "io/formats.hpp"
#include "io/io.hpp"
#include "io/lp_keywords.hpp"
#include "io/mps_line.hpp"
#include "io/words.hpp"

namespace dejamip {
namespace {

namespace fs = std::filesystem;
using namespace io;

enum class Format { mps, lp };

fs::path without_gz(const fs::path& file) {
  return has_extension(file, ".gz") ? file.stem() : file.filename();
}

std::optional<Format> format_by_name(const fs::path& file) {
  if (has_extension(without_gz(file), ".mps")) return Format::mps;
  if (has_extension(without_gz(file), ".lp")) return Format::lp;
  return {};
}

std::optional<Format> format_by_content(std::string_view head) {
  const std::string_view word = first_word(head);
  if (word.starts_with('*') || find_mps_keyword(word) != nullptr) return Format::mps;
  if (word.starts_with('\\') || find_lp_keyword(trim_front(head))) return Format::lp;
  return {};
}

}  // namespace

Model read_model(const fs::path& file, std::vector<std::string>* warnings) {
  TextFile text(file);
  const std::string_view head = trim_front(text.head());
  if (head.starts_with('<')) text.fail_at(1, "this is a web page or XML, not an MPS or LP model");
  if (head.starts_with("version https://git-lfs"))
    text.fail_at(1, "this is a Git LFS pointer, not the model; fetch it with git lfs pull");
  std::optional<Format> format = format_by_content(head);
  if (!format) format = format_by_name(file);
  if (!format) text.fail_at(0, "this is neither an MPS nor an LP file");

  Model model = format == Format::mps ? read_mps(text) : read_lp(text);
  if (model.name.empty()) model.name = instance_name(file);
  if (warnings != nullptr) std::ranges::copy(text.warnings(), std::back_inserter(*warnings));
  return model;
}

void write_model(const Model& model, const fs::path& file) {
  const std::optional<Format> format = format_by_name(file);
  if (!format)
    throw InputError("cannot write " + file.string() + ": end its name in .mps, .lp, .mps.gz or .lp.gz");
  write_text(file, format == Format::mps ? format_mps(model) : format_lp(model));
}

bool is_model_file(const fs::path& file) { return format_by_name(file).has_value(); }

std::string instance_name(const fs::path& file) {
  return (is_model_file(file) ? without_gz(file).stem() : without_gz(file)).string();
}

}  // namespace dejamip
