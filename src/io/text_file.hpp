#pragma once
#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct gzFile_s;  // NOLINT(readability-identifier-naming): zlib's name.

namespace dejamip::io {

inline constexpr std::size_t longest_line = std::size_t{256} << 20;
/// Past its first `unchecked_expansion` bytes, gzipped text may be `largest_expansion` times its packed size.
inline constexpr std::size_t unchecked_expansion = std::size_t{64} << 20;
inline constexpr std::size_t largest_expansion = 250;

/// Streams the lines of a file, gzipped or not, and reports faults and doubts with their place.
/// Lines may end in LF, CRLF or CR. A byte order mark is dropped, and no-break spaces become blanks.
class TextFile {
 public:
  explicit TextFile(const std::filesystem::path& file);

  /// The first 64 kB. Valid only before the first call of `next`.
  [[nodiscard]] std::string_view head() const { return {buffer_.data() + begin_, end_ - begin_}; }
  /// Moves to the next line, or returns false at the end. `line` is valid until the next call.
  bool next(std::string_view& line);
  /// Reads on to the end, which verifies the gzip checksum.
  void skip_rest();
  [[nodiscard]] std::int64_t line_number() const { return line_number_; }
  [[nodiscard]] bool has_byte_order_mark() const { return has_byte_order_mark_; }

  /// Throw InputError as "file:line: cause". Line 0 stands for the whole file.
  [[noreturn]] void fail(std::string_view cause) const;
  [[noreturn]] void fail_at(std::int64_t line, std::string_view cause) const;

  /// Only the first warning of each `kind` is kept; the others are counted.
  void warn(std::string_view kind, std::string_view message) { warn_at(line_number_, kind, message); }
  void warn_at(std::int64_t line, std::string_view kind, std::string_view message);
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  struct Warning {
    std::string kind, text;
    std::int64_t repeats = 0;
  };

  bool refill();
  void require_text() const;
  void normalize(std::size_t from);
  [[nodiscard]] std::string place(std::int64_t line) const;

  std::string name_;
  std::unique_ptr<gzFile_s, int (*)(gzFile_s*)> stream_;
  std::vector<char> buffer_;
  std::size_t begin_ = 0, end_ = 0;  ///< The part of the buffer that `next` has not yet handed out.
  std::size_t bytes_read_ = 0;
  std::int64_t line_number_ = 0;
  bool line_is_unterminated_ = false, has_byte_order_mark_ = false;
  std::vector<Warning> warnings_;
};

/// In any case, as in has_extension("A.GZ", ".gz").
[[nodiscard]] bool has_extension(const std::filesystem::path& file, std::string_view extension);

/// Replaces the file atomically, and gzips the text if the name ends in .gz.
void write_text(const std::filesystem::path& file, std::string_view text);

}  // namespace dejamip::io
