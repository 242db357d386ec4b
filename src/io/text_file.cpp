#include "io/text_file.hpp"

#define ZLIB_CONST
#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "dejamip/model.hpp"
#include "files/files.hpp"
#include "io/words.hpp"

namespace dejamip::io {
namespace {

constexpr std::size_t block_size = 1 << 16;
constexpr auto npos = std::string_view::npos;

InputError unreadable(const std::string& name) {
  return InputError{fmt::format("cannot read {}: {}", name, std::generic_category().message(errno))};
}

std::string gzipped(std::string_view text) {
  constexpr int window_with_gzip_header = 15 + 16, memory_level = 8;
  z_stream stream{};
  if (deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED, window_with_gzip_header, memory_level,
                   Z_DEFAULT_STRATEGY) != Z_OK)
    throw std::bad_alloc();
  const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, deflateEnd);
  std::string packed;
  std::vector<Bytef> block(block_size);
  for (int status = Z_OK; status != Z_STREAM_END;) {
    stream.next_in = reinterpret_cast<const Bytef*>(text.data()) + stream.total_in;
    stream.avail_in = std::min(text.size() - stream.total_in, block_size);
    stream.next_out = block.data();
    stream.avail_out = block.size();
    status = deflate(&stream, stream.total_in + stream.avail_in == text.size() ? Z_FINISH : Z_NO_FLUSH);
    packed.append(block.data(), stream.next_out);
  }
  return packed;
}

}  // namespace

TextFile::TextFile(const std::filesystem::path& file)
    : name_(file.string()), stream_(gzopen(name_.c_str(), "rb"), gzclose) {
  if (!stream_) throw unreadable(name_);
  gzbuffer(stream_.get(), block_size / 2);  // zlib skips its own copy for reads of twice this size.
  if (!refill()) fail_at(0, "the file is empty");
  has_byte_order_mark_ = head().starts_with("\xEF\xBB\xBF");
  if (has_byte_order_mark_) begin_ += 3;
}

bool TextFile::next(std::string_view& line) {
  std::size_t length = head().find('\n');
  while (length == npos) {
    const std::size_t searched = end_ - begin_;
    if (searched > longest_line)
      fail_at(line_number_ + 1,
              fmt::format("the line is longer than the limit of {} MiB", longest_line >> 20));
    if (refill()) {
      length = head().find('\n', searched > 0 ? searched - 1 : 0);  // A final CR may have become a line end.
    } else {
      line_is_unterminated_ = searched > 0;
      if (searched == 0) return false;
      length = searched;
    }
  }
  line = head().substr(0, length);
  begin_ = std::min(begin_ + length + 1, end_);
  ++line_number_;
  return true;
}

void TextFile::skip_rest() {
  do begin_ = end_;
  while (refill());
}

bool TextFile::refill() {
  const std::size_t kept = end_ - begin_;
  if (begin_ > 0) std::memmove(buffer_.data(), buffer_.data() + begin_, kept);
  if (buffer_.size() < kept + block_size) buffer_.resize(kept + block_size);
  const int count = gzread(stream_.get(), buffer_.data() + kept, block_size);
  begin_ = 0;
  end_ = kept + std::max(count, 0);

  int status = Z_OK;
  gzerror(stream_.get(), &status);
  if (status == Z_ERRNO) throw unreadable(name_);
  if (status == Z_BUF_ERROR) fail_at(0, "the gzip data ends too early: the file was cut off");
  if (status != Z_OK) fail_at(0, "the gzip data is damaged");
  if (count == 0) return false;

  const bool first = bytes_read_ == 0;
  bytes_read_ += count;
  if (first) require_text();
  if (const std::size_t zero = head().find('\0', kept); zero != npos)
    fail_at(line_number_ + 1 + std::ranges::count(head().substr(0, zero), '\n'),
            "a zero byte: this is not a text file, or it is damaged");
  if (bytes_read_ > unchecked_expansion) {
    const z_off_t packed = gzoffset(stream_.get());  // Negative on a pipe.
    if (packed > 0 && bytes_read_ / largest_expansion > packed)
      fail_at(0, fmt::format("the gzip data expands more than the limit of {} times; unpack it first",
                             largest_expansion));
  }
  normalize(kept > 0 ? kept - 1 : 0);
  return true;
}

void TextFile::require_text() const {
  const std::string_view start = head();
  if (start.starts_with("\xFF\xFE") || start.starts_with("\xFE\xFF") ||
      (start.size() >= 4 && (start[0] == 0) != (start[1] == 0) && (start[0] == 0) == (start[2] == 0) &&
       (start[1] == 0) == (start[3] == 0)))
    fail_at(0, "the text is UTF-16; save it as UTF-8");
  for (const auto& [magic, packer] : {std::pair{"PK\x03\x04", "zip"},
                                      {"BZh9", "bzip2"},
                                      {"\xFD\x37zXZ", "xz"},
                                      {"\x28\xB5\x2F\xFD", "zstd"},
                                      {"\x1F\x8B", "gzip twice"}})
    if (start.starts_with(magic))
      fail_at(0, fmt::format("the file is packed with {}; unpack it first", packer));
}

void TextFile::normalize(std::size_t from) {
  const std::string_view text = head();
  for (std::size_t i = text.find('\r', from); i < text.size() - 1; i = text.find('\r', i + 1))
    if (text[i + 1] != '\n') buffer_[i] = '\n';
  for (std::size_t i = text.find("\xC2\xA0", from); i != npos; i = text.find("\xC2\xA0", i + 2))
    buffer_[i] = buffer_[i + 1] = ' ';
}

std::string TextFile::place(std::int64_t line) const {
  return line > 0 ? fmt::format("{}:{}", name_, line) : name_;
}

void TextFile::fail(std::string_view cause) const {
  if (!line_is_unterminated_) fail_at(line_number_, cause);
  fail_at(line_number_, fmt::format("{} (the file stops within this line: was it cut off?)", cause));
}

void TextFile::fail_at(std::int64_t line, std::string_view cause) const {
  throw InputError(fmt::format("{}: {}", place(line), cause));
}

void TextFile::warn_at(std::int64_t line, std::string_view kind, std::string_view message) {
  const auto earlier = std::ranges::find(warnings_, kind, &Warning::kind);
  if (earlier != warnings_.end())
    ++earlier->repeats;
  else
    warnings_.push_back({std::string(kind), fmt::format("{}: {}", place(line), message)});
}

std::vector<std::string> TextFile::warnings() const {
  std::vector<std::string> texts;
  texts.reserve(warnings_.size());
  for (const auto& [kind, text, repeats] : warnings_)
    texts.push_back(repeats == 0 ? text : fmt::format("{} (and {} more like it)", text, repeats));
  return texts;
}

bool has_extension(const std::filesystem::path& file, std::string_view extension) {
  return equals_any_case(file.extension().string(), extension);
}

void write_text(const std::filesystem::path& file, std::string_view text) {
  if (has_extension(file, ".gz"))
    write_file(file, gzipped(text));
  else
    write_file(file, text);
}

}  // namespace dejamip::io
