#pragma once
#include <sys/mman.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <span>
#include <vector>

namespace dejamip::native {

/// A stack of memory. A depth-first search frees in the reverse order of taking, so its working set stays in
/// cache and no node calls the allocator. Every piece starts on a cache line.
class Arena {
 public:
  struct Mark {
    std::size_t chunk = 0, offset = 0;
  };
  /// Gives back, when it ends, all that was taken during its life.
  class Scope {
   public:
    explicit Scope(Arena& arena) : arena_(arena), mark_(arena.mark()) {}
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;
    ~Scope() { arena_.rewind(mark_); }

   private:
    Arena& arena_;
    Mark mark_;
  };

  /// Uninitialised.
  template <class T>
  [[nodiscard]] T* take(std::size_t count) {
    const std::size_t lines = (count * sizeof(T) + sizeof(CacheLine) - 1) / sizeof(CacheLine);
    if (top_.chunk >= chunks_.size() || top_.offset + lines > chunks_[top_.chunk].size) advance(lines);
    CacheLine* piece = chunks_[top_.chunk].lines.get() + top_.offset;
    top_.offset += lines;
    return reinterpret_cast<T*>(piece);
  }
  template <class T>
  [[nodiscard]] T* filled(std::size_t count, T value) {
    T* piece = take<T>(count);
    std::fill_n(piece, count, value);
    return piece;
  }

  [[nodiscard]] Mark mark() const { return top_; }
  void rewind(Mark mark) { top_ = mark; }
  [[nodiscard]] std::size_t bytes_in_use() const {
    return chunks_.empty() ? 0 : (chunks_[top_.chunk].before + top_.offset) * sizeof(CacheLine);
  }

 private:
  struct alignas(64) CacheLine {
    std::byte bytes[64];
  };
  struct Chunk {
    std::unique_ptr<CacheLine[]> lines;
    std::size_t size, before;
  };

  void advance(std::size_t lines) {
    constexpr std::size_t huge_page = 1 << 21;
    const std::size_t least = chunks_.empty() ? 1 << 16 : 1 << 18;
    top_ = {chunks_.empty() ? 0 : top_.chunk + 1, 0};
    if (top_.chunk < chunks_.size() && chunks_[top_.chunk].size >= lines) return;
    chunks_.resize(top_.chunk);
    const std::size_t size = std::max(least, lines);
    const std::size_t before = chunks_.empty() ? 0 : chunks_.back().before + chunks_.back().size;
    chunks_.push_back({std::make_unique_for_overwrite<CacheLine[]>(size), size, before});
    // Past its first chunk an arena is in heavy use, and small pages would cost a fault each.
    void* start = chunks_.back().lines.get();
    if (std::size_t bytes = size * sizeof(CacheLine);
        before > 0 && std::align(huge_page, huge_page, start, bytes))
      madvise(start, bytes, MADV_HUGEPAGE);
  }

  std::vector<Chunk> chunks_;
  Mark top_;
};

}  // namespace dejamip::native
