#pragma once

// Loads and stores between registers and UB. A whole, aligned access within an open window is made
// at once. Any other asks the library, which checks it; so do all while the core is observed. A regular loop
// asks once for all its rounds, as src/passes/register_loops.cpp describes.

#include "belay/instructions/control_register.h"
#include "belay/instructions/reg/registers.h"
#include "belay/instructions/reg/windows.h"

namespace belay::reg {

// What inlined code needs of its core.
struct VectorUnit {
  Windows windows;
  const ControlRegister* control = nullptr;
  // The AR register: the bytes that compacting stores have written so far.
  uint32_t compacted_bytes = 0;
  uint32_t squeezed_bytes = 0;  // What the next of them will write.
};

// Constant while a kernel runs on a core, which lets the compiler move the call out of loops.
__attribute__((const)) VectorUnit& vector_unit();

// Every pointer passes through here on its way to an access. The compiler's plugin knows the mark, and so can
// tell the pointers that nothing else uses.
BELAY_API intptr_t address_of(const volatile void* pointer) {
  intptr_t address;
  asm("/* belay.register_access */" : "=r"(address) : "0"(pointer));
  return address;
}

// Where the bytes are to be read or written: a stand-in, if the access must not be made. A null `site` stands
// for the caller's.
BELAY_DISTINCT_CALL void* locate_in_library(const char* api, const void* site, VectorUnit& unit,
                                            const volatile void* pointer, Transfer transfer);
// `on` has a bit for each lane, or is null for all of them.
BELAY_DISTINCT_CALL void store_lanes(const char* api, VectorUnit& unit, intptr_t address, uint32_t bytes,
                                     uint32_t alignment, const void* lanes, uint32_t lane_bytes,
                                     const LaneMask* on);

// Lanes that each have an address: `offsets` are bytes from `base`.
struct ScatteredLanes {
  intptr_t base;
  const void* offsets;  // Of int32_t.
  uint32_t lane_bytes;
  uint32_t count;
  LaneMask on;
};
// Leaves the inactive lanes of `out` alone.
void gather_lanes(const Call& call, VectorUnit& unit, void* out, const ScatteredLanes& lanes);
void scatter_lanes(const Call& call, VectorUnit& unit, const void* in, const ScatteredLanes& lanes);

void report_unflushed_store(const Call& call);

// The same, sooner. The plugin inlines this once it has dealt with loops.
extern "C" BELAY_DISTINCT_CALL inline void* belay_locate(const char* api, const void* site, VectorUnit& unit,
                                                         const volatile void* pointer, Transfer transfer) {
  const intptr_t address = address_of(pointer);
  const Window& window = unit.windows.near(address);
  if (__builtin_expect(
          window.admits(address, transfer.bytes, transfer.access) && address % transfer.alignment == 0, 1))
    return reinterpret_cast<void*>(transfer.access == Access::Read ? address + window.shift : address);
  [[clang::musttail]] return locate_in_library(api, site, unit, reinterpret_cast<void*>(address), transfer);
}

// The pointer may be the card's address 0.
template <class T>
__attribute__((no_sanitize("pointer-overflow"))) BELAY_API T* offset_by(T* pointer, int64_t bytes) {
  return (T*)(reinterpret_cast<const volatile char*>(pointer) + bytes);
}

// An aligned access starts on a block, or on its own size if that is less.
constexpr uint8_t natural_alignment(uint32_t bytes) { return bytes < kBlockBytes ? bytes : kBlockBytes; }

template <class T, int N>
BELAY_API Vec<T, N> load(const char* api, const volatile void* address,
                         uint8_t alignment = natural_alignment(sizeof(T) * N)) {
  constexpr int kBytes = sizeof(T) * N, kLineBytes = 64, kFetchDistance = 4096;
  const void* const from =
      belay_locate(api, nullptr, vector_unit(), address, {kBytes, alignment, Access::Read});
  // The tile may be in global memory, where the next one usually follows.
#pragma unroll
  for (int line = 0; line + kLineBytes <= kBytes; line += kLineBytes)
    __builtin_prefetch(offset_by(from, kFetchDistance + line));
  Vec<T, N> v;
  __builtin_memcpy(&v, from, kBytes);
  return v;
}

template <class T, int N>
BELAY_API void store(const char* api, volatile void* address, Vec<T, N> v) {
  constexpr Transfer kWhole{sizeof(T) * N, natural_alignment(sizeof(T) * N), Access::Write};
  __builtin_memcpy(belay_locate(api, nullptr, vector_unit(), address, kWhole), &v, kWhole.bytes);
}

template <class T, int N>
BELAY_API void store_where(const char* api, volatile void* address, Vec<T, N> v, Predicate<N> on) {
  if (__builtin_expect(__builtin_reduce_and(on), 1)) return store(api, address, v);
  const Vec<T, N> copy = v;
  const LaneMask lanes = lane_mask(on);
  store_lanes(api, vector_unit(), address_of(address), sizeof(v), natural_alignment(sizeof(v)), &copy,
              sizeof(T), &lanes);
}

// The first `bytes` of `v`, at any address.
template <class T, int N>
BELAY_API void store_first(const char* api, volatile void* address, Vec<T, N> v, uint64_t bytes) {
  store_lanes(api, vector_unit(), address_of(address), bytes < sizeof(v) ? bytes : sizeof(v), 1, &v, 1,
              nullptr);
}

// N lanes of `lane_bytes`, as a vector of T. Inactive ones are zero.
template <class T, int lane_bytes, int N>
BELAY_API auto gather(const char* api, const volatile void* base, Vec<uint32_t, N> offsets, Predicate<N> on) {
  Vec<T, N * lane_bytes / int(sizeof(T))> out{};
  gather_lanes(api, vector_unit(), &out, {address_of(base), &offsets, lane_bytes, N, lane_mask(on)});
  return out;
}

template <class T, int N>
BELAY_API void scatter(const char* api, volatile void* base, Vec<T, N> v, Vec<uint32_t, N> offsets,
                       Predicate<N> on) {
  scatter_lanes(api, vector_unit(), &v, {address_of(base), &offsets, sizeof(T), N, lane_mask(on)});
}

// A register's eight blocks, `stride` blocks apart.
void store_blocks(const Call& call, VectorUnit& unit, intptr_t address, int32_t stride, const void* lanes,
                  uint32_t lane_bytes, const LaneMask& on);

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
  if (bytes) carry.holds_unwritten_bytes = (address_of(address) + bytes) % kBlockBytes;
}

// An address register.
struct Offset {
  int32_t bytes = 0;
};

}  // namespace belay::reg
