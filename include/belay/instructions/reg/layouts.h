#pragma once

// The ways in which an aligned load or store lays a register's elements out in UB.

#include "belay/instructions/reg/memory.h"
#include "belay/instructions/reg/rearrange.h"

namespace belay::reg {

// A layout's value says what it does, to elements of how many bytes.
enum class Arrangement { Plain, Broadcast, Twice, EveryOther, Halves, Quarters, Blocks, First, Interleaved };
constexpr int layout_code(Arrangement arrangement, int bytes) {
  return static_cast<int>(arrangement) * 64 + bytes;
}

template <auto layout>
constexpr Arrangement kArrangementOf = static_cast<Arrangement>(static_cast<int>(layout) / 64);
template <auto layout>
constexpr int kBytesOf = static_cast<int>(layout) % 64;

enum class LoadLayout {
  DIST_NORM,
  DIST_BRC_B8 = layout_code(Arrangement::Broadcast, 1),
  DIST_BRC_B16 = layout_code(Arrangement::Broadcast, 2),
  DIST_BRC_B32 = layout_code(Arrangement::Broadcast, 4),
  DIST_BLK = layout_code(Arrangement::Broadcast, kBlockBytes),
  DIST_US_B8 = layout_code(Arrangement::Twice, 1),
  DIST_US_B16 = layout_code(Arrangement::Twice, 2),
  DIST_DS_B8 = layout_code(Arrangement::EveryOther, 1),
  DIST_DS_B16 = layout_code(Arrangement::EveryOther, 2),
  DIST_UNPACK_B8 = layout_code(Arrangement::Halves, 1),
  DIST_UNPACK_B16 = layout_code(Arrangement::Halves, 2),
  DIST_UNPACK_B32 = layout_code(Arrangement::Halves, 4),
  DIST_UNPACK4_B8 = layout_code(Arrangement::Quarters, 1),
  DIST_E2B_B16 = layout_code(Arrangement::Blocks, 2),
  DIST_E2B_B32 = layout_code(Arrangement::Blocks, 4),
  DIST_DINTLV_B8 = layout_code(Arrangement::Interleaved, 1),
  DIST_DINTLV_B16 = layout_code(Arrangement::Interleaved, 2),
  DIST_DINTLV_B32 = layout_code(Arrangement::Interleaved, 4),
};

enum class StoreLayout {
  DIST_NORM,
  DIST_NORM_B8 = layout_code(Arrangement::Plain, 1),
  DIST_NORM_B16 = layout_code(Arrangement::Plain, 2),
  DIST_NORM_B32 = layout_code(Arrangement::Plain, 4),
  DIST_FIRST_ELEMENT_B8 = layout_code(Arrangement::First, 1),
  DIST_FIRST_ELEMENT_B16 = layout_code(Arrangement::First, 2),
  DIST_FIRST_ELEMENT_B32 = layout_code(Arrangement::First, 4),
  DIST_PACK_B16 = layout_code(Arrangement::Halves, 2),
  DIST_PACK_B32 = layout_code(Arrangement::Halves, 4),
  DIST_PACK_B64 = layout_code(Arrangement::Halves, 8),
  DIST_PACK4_B32 = layout_code(Arrangement::Quarters, 4),
  DIST_INTLV_B8 = layout_code(Arrangement::Interleaved, 1),
  DIST_INTLV_B16 = layout_code(Arrangement::Interleaved, 2),
  DIST_INTLV_B32 = layout_code(Arrangement::Interleaved, 4),
};

template <LoadLayout layout, class R>
BELAY_API void load_register(const char* api, R& r, const volatile void* address) {
  constexpr Arrangement kArrangement = kArrangementOf<layout>;
  using U = Unsigned<kBytesOf<layout>>;
  constexpr int N = kRegisterBytes / sizeof(U);
  if constexpr (kArrangement == Arrangement::Plain) {
    set_bits(r, load<Lane<R>, kLanes<R>>(api, address));
  } else if constexpr (kArrangement == Arrangement::Broadcast) {
    set_bits(r, slice<0, N>(load<U, kBytesOf<layout> / int(sizeof(U))>(api, address)));
  } else if constexpr (kArrangement == Arrangement::Twice) {
    set_bits(r, slice<0, N, 1, 2>(load<U, N / 2>(api, address)));
  } else if constexpr (kArrangement == Arrangement::EveryOther) {
    set_bits(r, pick<2, 0>(load<U, 2 * N>(api, address)));
  } else if constexpr (kArrangement == Arrangement::Blocks) {
    set_bits(r, slice<0, N, 1, N / kBlocksPerRepeat>(load<U, kBlocksPerRepeat>(api, address)));
  } else {
    static_assert(kArrangement != Arrangement::Interleaved, "This distribution loads two registers");
    constexpr int kGroup = kArrangement == Arrangement::Halves ? 2 : 4;
    set_bits(r, spread<kGroup, 0>(load<U, N / kGroup>(api, address)));
  }
}

template <LoadLayout layout, class R>
BELAY_API void load_registers(const char* api, R& even, R& odd, const volatile void* address) {
  static_assert(kArrangementOf<layout> == Arrangement::Interleaved, "This distribution loads one register");
  constexpr int N = kRegisterBytes / kBytesOf<layout>;
  const auto both = load<Unsigned<kBytesOf<layout>>, 2 * N>(api, address);
  set_bits(even, slice<0, N, 2>(both));
  set_bits(odd, slice<1, N, 2>(both));
}

template <StoreLayout layout, class R>
BELAY_API void store_register(const char* api, volatile void* address, const R& r, const Mask& mask) {
  constexpr Arrangement kArrangement = kArrangementOf<layout>;
  using U = std::conditional_t<layout == StoreLayout::DIST_NORM, Lane<R>, Unsigned<kBytesOf<layout>>>;
  constexpr int N = sizeof(R) / sizeof(U);
  const Vec<U, N> v = viewed_as<U>(bits(r));
  if constexpr (kArrangement == Arrangement::Plain) {
    store_where(api, address, v, active<N>(mask));
  } else if constexpr (kArrangement == Arrangement::First) {
    store(api, address, slice<0, 1>(v));
  } else {
    static_assert(kArrangement != Arrangement::Interleaved, "This distribution stores two registers");
    store_where(api, address, cast_to<Unsigned<sizeof(U) / (kArrangement == Arrangement::Halves ? 2 : 4)>>(v),
                active<N>(mask));
  }
}

// The card ignores the mask here.
template <StoreLayout layout, class R>
BELAY_API void store_registers(const char* api, volatile void* address, const R& even, const R& odd) {
  static_assert(kArrangementOf<layout> == Arrangement::Interleaved, "This distribution stores one register");
  using U = Unsigned<kBytesOf<layout>>;
  store(api, address, zipped(viewed_as<U>(bits(even)), viewed_as<U>(bits(odd))));
}

// Blocks `stride` blocks apart. One is loaded whole if any of its elements is active.
template <class R>
BELAY_API void load_strided(const char* api, R& r, const volatile void* address, uint32_t stride,
                            const Mask& mask) {
  const auto on =
      __builtin_bit_cast(Vec<Unsigned<kLanes<R> / 64>, kBlocksPerRepeat>, active<kLanes<R>>(mask));
  const auto offsets = iota<uint32_t, kBlocksPerRepeat>() * static_cast<int16_t>(stride) * kBlockBytes;
  set_bits(r, gather<Lane<R>, kBlockBytes>(api, address, offsets, cast_to<bool>(on)));
}

template <class R>
BELAY_API void store_strided(const char* api, volatile void* address, const R& r, uint32_t stride,
                             const Mask& mask) {
  const Bits<R> v = bits(r);
  store_blocks(api, vector_unit(), address_of(address), static_cast<int16_t>(stride), &v, sizeof(Lane<R>),
               lane_mask(active<kLanes<R>>(mask)));
}

// The byte offsets of N elements of `bytes` each, from a register of indices.
template <int N, int bytes, class R>
BELAY_LANEWISE Vec<uint32_t, N> offsets_from(const R& indices) {
  return resized<N>(cast_to<uint32_t>(bits(indices))) * bytes;
}

}  // namespace belay::reg
