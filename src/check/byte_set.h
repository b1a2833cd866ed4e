#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <memory>
#include <unordered_map>

#include "belay/device/region.h"

namespace belay {

// A set of addresses, exact to the byte. It is a tree of 64-bit masks, so a whole tile costs a few word
// operations and memory is touched only where a range ends.
class ByteSet {
 public:
  void add(Extent range) { assign<true>(range); }
  void remove(Extent range) { assign<false>(range); }
  void clear();

  // The range's first byte that is, or is not, in the set; `range.end` if there is none.
  std::byte* first_present(Extent range) const { return find<true>(range); }
  std::byte* first_absent(Extent range) const { return find<false>(range); }

  bool contains(Extent range) const { return first_absent(range) == range.end; }
  bool intersects(Extent range) const { return first_present(range) != range.end; }

  // Visits each stretch of `range` that is not in the set.
  template <class Visit>
  void for_each_gap(Extent range, const Visit& visit) const {
    while ((range.begin = first_absent(range)) != range.end) {
      std::byte* const gap_end = first_present(range);
      visit(Extent{range.begin, gap_end});
      range.begin = gap_end;
    }
  }

 private:
  static uint64_t bits(uint64_t first, uint64_t last) { return (~0ULL << first) & (~0ULL >> (63 - last)); }

  struct Leaf {
    static constexpr uint64_t kBytes = 64;
    uint64_t full;

    void fill(bool value) { full = value ? ~0ULL : 0; }
    bool is_empty() const { return full == 0; }

    template <bool kValue>
    void assign(uint64_t begin, uint64_t end) {
      full = kValue ? full | bits(begin, end - 1) : full & ~bits(begin, end - 1);
    }
    template <bool kValue>
    uint64_t find(uint64_t begin, uint64_t end) const {
      const uint64_t found = (kValue ? full : ~full) & bits(begin, end - 1);
      return found ? std::countr_zero(found) : end;
    }
  };

  template <class Child>
  struct Branch {
    static constexpr uint64_t kStep = Child::kBytes;
    static constexpr uint64_t kBytes = 64 * kStep;
    uint64_t full;
    uint64_t mixed;  // Only these children hold anything meaningful.
    Child children[64];

    void fill(bool value) {
      full = value ? ~0ULL : 0;
      mixed = 0;
    }
    bool is_empty() const { return (full | mixed) == 0; }

    template <bool kValue>
    uint64_t children_holding(uint64_t begin, uint64_t end) const {
      return (kValue ? full | mixed : ~full) & bits(begin / kStep, (end - 1) / kStep);
    }

    template <bool kValue>
    void assign(uint64_t begin, uint64_t end) {
      uint64_t whole = children_holding<!kValue>(begin, end);
      if (whole == 0) return;
      for (const uint64_t index : {begin / kStep, (end - 1) / kStep}) {
        const uint64_t bit = 1ULL << index, base = index * kStep;
        if (!(whole & bit) || (begin <= base && base + kStep <= end)) continue;
        whole &= ~bit;
        Child& child = children[index];
        if (!(mixed & bit)) child.fill(!kValue);
        child.template assign<kValue>(std::max(begin, base) - base, std::min(end - base, kStep));
        const bool is_full = child.full == ~0ULL;
        full = is_full ? full | bit : full & ~bit;
        mixed = is_full || child.is_empty() ? mixed & ~bit : mixed | bit;
      }
      full = kValue ? full | whole : full & ~whole;
      mixed &= ~whole;
    }

    template <bool kValue>
    uint64_t find(uint64_t begin, uint64_t end) const {
      for (uint64_t left = children_holding<kValue>(begin, end); left; left &= left - 1) {
        const uint64_t index = std::countr_zero(left), base = index * kStep;
        const uint64_t from = std::max(begin, base) - base, to = std::min(end - base, kStep);
        if (!(mixed >> index & 1)) return base + from;
        const uint64_t found = children[index].template find<kValue>(from, to);
        if (found != to) return base + found;
      }
      return end;
    }
  };

  using Chunk = Branch<Branch<Leaf>>;  // 256 KiB: a whole UB.

  struct Recent {
    uint64_t number = ~0ULL;
    Chunk* chunk = nullptr;
  };

  // Local memories differ only above bit 32 of their addresses.
  Recent& recent(uint64_t number) const { return recent_[(number ^ number >> 14) % recent_.size()]; }
  Chunk* existing_chunk(uint64_t number) const {
    const Recent& hit = recent(number);
    return hit.number == number ? hit.chunk : look_up(number);
  }
  Chunk* look_up(uint64_t number) const;
  Chunk* make_chunk(uint64_t number);

  template <bool kValue>
  void assign(Extent range) {
    while (range.begin < range.end) {
      const auto address = reinterpret_cast<uintptr_t>(range.begin);
      const uint64_t from = address % Chunk::kBytes, to = std::min(from + range.size(), Chunk::kBytes);
      Chunk* chunk = existing_chunk(address / Chunk::kBytes);
      if (!chunk && kValue) chunk = make_chunk(address / Chunk::kBytes);
      if (chunk) chunk->assign<kValue>(from, to);
      range.begin += to - from;
    }
  }

  template <bool kValue>
  std::byte* find(Extent range) const {
    while (range.begin < range.end) {
      const auto address = reinterpret_cast<uintptr_t>(range.begin);
      const uint64_t from = address % Chunk::kBytes, to = std::min(from + range.size(), Chunk::kBytes);
      const Chunk* chunk = existing_chunk(address / Chunk::kBytes);
      const uint64_t found = chunk ? chunk->find<kValue>(from, to) : kValue ? to : from;
      range.begin += found - from;
      if (found != to) return range.begin;
    }
    return range.end;
  }

  std::unordered_map<uint64_t, std::unique_ptr<Chunk>> chunks_;
  mutable std::array<Recent, 8> recent_;
};

}  // namespace belay
