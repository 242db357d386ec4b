#pragma once
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace dejamip::io {

/// Numbers distinct names in the order of their arrival. A look-up allocates nothing and, with open
/// addressing and the hash kept in the slot, touches one string.
class NameTable {
 public:
  static constexpr int absent = -1;

  [[nodiscard]] int size() const { return static_cast<int>(names_.size()); }
  [[nodiscard]] const std::string& operator[](int index) const { return names_[index]; }
  [[nodiscard]] bool contains(std::string_view name) const { return find(name) != absent; }

  [[nodiscard]] int find(std::string_view name) const {
    const std::uint32_t code = hash(name);
    for (std::size_t i = code & mask();; i = (i + 1) & mask()) {
      const Slot& slot = slots_[i];
      if (slot.index == absent || (slot.hash == code && names_[slot.index] == name)) return slot.index;
    }
  }

  /// `name` is not in the table yet.
  int add(std::string_view name) {
    if (2 * names_.size() >= slots_.size())
      for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size())))
        if (slot.index != absent) place(slot);
    place({hash(name), size()});
    names_.emplace_back(name);
    return size() - 1;
  }

  [[nodiscard]] std::vector<std::string> release() && { return std::move(names_); }

 private:
  struct Slot {
    std::uint32_t hash = 0;
    int index = absent;
  };

  static std::uint32_t hash(std::string_view name) { return std::hash<std::string_view>{}(name); }
  [[nodiscard]] std::size_t mask() const { return slots_.size() - 1; }

  void place(Slot slot) {
    std::size_t i = slot.hash & mask();
    while (slots_[i].index != absent) i = (i + 1) & mask();
    slots_[i] = slot;
  }

  std::vector<Slot> slots_ = std::vector<Slot>(64);
  std::vector<std::string> names_;
};

}  // namespace dejamip::io
