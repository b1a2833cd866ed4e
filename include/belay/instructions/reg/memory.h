#pragma once

// Loads and stores between registers and UB. A whole, aligned access well inside UB is made in place. Any
// other goes through the library, which checks it; so do all while the core is observed.

#include "belay/device/lookahead.h"
#include "belay/instructions/control_register.h"
#include "belay/instructions/reg/registers.h"

namespace belay::reg {

// What inlined code needs of its core.
struct VectorUnit {
  // Accesses that start in these bytes need no more checking. The library opens them, and may close them.
  uintptr_t open_begin = 0;
  uint64_t open_bytes = 0;
  const ControlRegister* control = nullptr;
  const Lookahead* lookahead = nullptr;
  // The AR register: the bytes that compacting stores have written so far.
  uint32_t compacted_bytes = 0;
  uint32_t squeezed_bytes = 0;  // What the next of them will write.
};

// Constant while a kernel runs on a core, which lets the compiler move the call out of loops.
__attribute__((const)) VectorUnit& vector_unit();

// Where to read `bytes` from: UB, or a stand-in if they are not all inside it.
BELAY_DISTINCT_CALL const void* locate_load(const char* api, VectorUnit& unit, const volatile void* address,
                                            uint32_t bytes, uint32_t alignment);
// `on` has a bit for each lane, or is null for all of them.
BELAY_DISTINCT_CALL void store_lanes(const char* api, VectorUnit& unit, volatile void* address,
                                     uint32_t bytes, uint32_t alignment, const void* lanes,
                                     uint32_t lane_bytes, const LaneMask* on);

// Lanes that each have an address: `offsets` are bytes from `base`.
struct ScatteredLanes {
  const volatile void* base;
  const void* offsets;  // Of int32_t.
  uint32_t lane_bytes;
  uint32_t count;
  LaneMask on;
};
// Leaves the inactive lanes of `out` alone.
void gather_lanes(const Call& call, VectorUnit& unit, void* out, const ScatteredLanes& lanes);
void scatter_lanes(const Call& call, VectorUnit& unit, const void* in, const ScatteredLanes& lanes);

void report_unflushed_store(const Call& call);

BELAY_API bool is_open(const VectorUnit& unit, const volatile void* address, uint32_t alignment) {
  const auto at = reinterpret_cast<uintptr_t>(address);
  return (at - unit.open_begin < unit.open_bytes) & (at % alignment == 0);
}

template <class T>
BELAY_API T* offset_by(T* pointer, int64_t bytes) {
  return reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(pointer) + bytes);
}

// An aligned access starts on a block, or on its own size if that is less.
constexpr uint32_t natural_alignment(uint32_t bytes) { return bytes < kBlockBytes ? bytes : kBlockBytes; }

template <class T, int N>
BELAY_API Vec<T, N> load(const char* api, const volatile void* address,
                         uint32_t alignment = natural_alignment(sizeof(T) * N)) {
  VectorUnit& unit = vector_unit();
  const void* from = __builtin_expect(is_open(unit, address, alignment), 1)
                         ? const_cast<const void*>(address)
                         : locate_load(api, unit, address, sizeof(T) * N, alignment);
  unit.lookahead->fetch_for<sizeof(T) * N>(from);
  Vec<T, N> v;
  __builtin_memcpy(&v, from, sizeof(T) * N);
  return v;
}

template <class T, int N>
BELAY_API void store(const char* api, volatile void* address, Vec<T, N> v,
                     uint32_t alignment = natural_alignment(sizeof(T) * N)) {
  VectorUnit& unit = vector_unit();
  if (__builtin_expect(is_open(unit, address, alignment), 1)) {
    __builtin_memcpy(const_cast<void*>(address), &v, sizeof(T) * N);
  } else {
    const Vec<T, N> copy = v;
    store_lanes(api, unit, address, sizeof(T) * N, alignment, &copy, sizeof(T), nullptr);
  }
}

template <class T, int N>
BELAY_API void store_where(const char* api, volatile void* address, Vec<T, N> v, Predicate<N> on) {
  constexpr uint32_t kAlignment = natural_alignment(sizeof(v));
  VectorUnit& unit = vector_unit();
  unit.lookahead->fetch_for<sizeof(v)>(address);
  if (__builtin_expect(is_open(unit, address, kAlignment) && __builtin_reduce_and(on), 1)) {
    __builtin_memcpy(const_cast<void*>(address), &v, sizeof(v));
  } else {
    const Vec<T, N> copy = v;
    const LaneMask lanes = lane_mask(on);
    store_lanes(api, unit, address, sizeof(v), kAlignment, &copy, sizeof(T), &lanes);
  }
}

// The first `bytes` of `v`, at any address.
template <class T, int N>
BELAY_API void store_first(const char* api, volatile void* address, Vec<T, N> v, uint64_t bytes) {
  store_lanes(api, vector_unit(), address, bytes < sizeof(v) ? bytes : sizeof(v), 1, &v, 1, nullptr);
}

// N lanes of `lane_bytes`, as a vector of T. Inactive ones are zero.
template <class T, int lane_bytes, int N>
BELAY_API auto gather(const char* api, const volatile void* base, Vec<uint32_t, N> offsets, Predicate<N> on) {
  Vec<T, N * lane_bytes / int(sizeof(T))> out{};
  gather_lanes(api, vector_unit(), &out, {base, &offsets, lane_bytes, N, lane_mask(on)});
  return out;
}

template <class T, int N>
BELAY_API void scatter(const char* api, volatile void* base, Vec<T, N> v, Vec<uint32_t, N> offsets,
                       Predicate<N> on) {
  scatter_lanes(api, vector_unit(), &v, {base, &offsets, sizeof(T), N, lane_mask(on)});
}

// A register's eight blocks, `stride` blocks apart.
void store_blocks(const Call& call, VectorUnit& unit, volatile void* address, int32_t stride,
                  const void* lanes, uint32_t lane_bytes, const LaneMask& on);

// On the card this register carries the part of a block that one unaligned access leaves for the next. Here
// every access is complete at once, so all that it needs to know is whether the card would still hold bytes.
struct UnalignedCarry {
  BELAY_API ~UnalignedCarry() {
    if (holds_unwritten_bytes) report_unflushed_store("StoreUnAlign");
  }

  bool holds_unwritten_bytes = false;
};

template <class T, int N>
BELAY_API void store_unaligned(const char* api, volatile void* address, Vec<T, N> v, uint64_t bytes,
                               UnalignedCarry& carry) {
  store_first(api, address, v, bytes);
  if (bytes) carry.holds_unwritten_bytes = (reinterpret_cast<uintptr_t>(address) + bytes) % kBlockBytes;
}

// An address register.
struct Offset {
  int32_t bytes = 0;
};

}  // namespace belay::reg
