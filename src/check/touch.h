#pragma once

#include <algorithm>
#include <string>

#include "belay/device/instruction.h"

namespace belay {

// Of the card's scalar cache.
constexpr uint64_t kCacheLineBytes = 64;

// What an access means to a race.
enum class Effect : uint8_t { Read, Write, Atomic };
constexpr int kEffectCount = 3;

inline Effect effect_of(Access access) {
  return access == Access::Read ? Effect::Read : access == Access::Atomic ? Effect::Atomic : Effect::Write;
}

constexpr bool conflict(Effect a, Effect b) { return a != b || a == Effect::Write; }

// An operand, with what every check needs of it worked out once.
struct Touch {
  const Operand* operand;
  Extent hull;
  bool is_dense;
  bool is_global;
  Effect effect;
  Extent allocation;  // Empty for memory that the runtime did not allocate.

  Touch() = default;
  explicit Touch(const Operand& operand) { describe(operand); }

  // Of a DenseInstruction. It has no operand, so it is for checks that have nothing to report.
  Touch(Extent bytes, bool is_global, Effect effect)
      : operand(nullptr), hull(bytes), is_dense(true), is_global(is_global), effect(effect) {}

  __attribute__((always_inline)) void describe(const Operand& described) {
    operand = &described;
    is_dense = described.footprint.is_dense();
    hull = is_dense ? Extent{described.data(), described.data() + described.footprint.length}
                    : described.extent();
    is_global = described.region.space == Space::Global;
    effect = effect_of(described.access);
    allocation = {};
  }

  Space space() const { return operand->region.space; }
  // The address from which messages count global offsets.
  std::byte* base() const {
    return allocation.begin || !operand ? allocation.begin : operand->region.bounds.begin;
  }

  // Visits each stretch of touched bytes, with its position in the operand's stream.
  template <class Visit>
  void for_each_range(const Visit& visit) const {
    if (is_dense) return visit(hull, uint64_t{0});
    std::byte* const data = operand->region.data;
    operand->footprint.for_each_range([&](int64_t offset, uint64_t bytes, uint64_t position) {
      visit(Extent{data + offset, data + offset + bytes}, position);
    });
  }
};

inline Extent hull_of(Extent a, Extent b) { return {std::min(a.begin, b.begin), std::max(a.end, b.end)}; }

inline Extent intersection(Extent a, Extent b) {
  std::byte* const begin = std::max(a.begin, b.begin);
  return {begin, std::max(begin, std::min(a.end, b.end))};
}

// An index into a table of 2^bits entries.
inline size_t hash_of(const void* address, int bits) {
  return reinterpret_cast<uintptr_t>(address) * 0x9e3779b97f4a7c15 >> (64 - bits);
}

// "UB[0, 4096)". Global offsets count from `base`.
std::string describe_bytes(Space space, Extent bytes, const std::byte* base);
inline std::string describe_bytes(const Touch& touch, Extent bytes) {
  return describe_bytes(touch.space(), bytes, touch.base());
}

// The words for an effect: "reads", "reading", "read".
struct Wording {
  const char *does, *doing, *noun;
};
Wording wording_of(Effect effect);

}  // namespace belay
