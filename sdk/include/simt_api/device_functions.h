// Lanes, memory access, integer arithmetic and conversions for SIMT threads.
#pragma once

#include "belay/instructions/simt/scalars.h"
#include "cce/language.h"

inline int32_t laneid() { return belay::simt::lane(); }
inline int32_t lanemask_eq() { return 1U << laneid(); }
inline int32_t lanemask_lt() { return (1U << laneid()) - 1; }
inline int32_t lanemask_le() { return lanemask_lt() | lanemask_eq(); }
inline int32_t lanemask_gt() { return ~lanemask_le(); }
inline int32_t lanemask_ge() { return ~lanemask_lt(); }

// There are no caches to choose between. What is used to watch memory lets other threads run.
template <class T>
belay::simt::Plain<T> asc_ldca(T* address) {
  return *address;
}
template <class T>
belay::simt::Plain<T> asc_ldcg(T* address) {
  belay::simt::belay_simt_poll_as_written(address);
  return belay::simt::look_at<belay::simt::Plain<T>>(address);
}
template <class T>
void asc_stcg(T* address, belay::simt::Plain<T> val) {
  *address = val;
}
template <class T>
void asc_stwt(T* address, belay::simt::Plain<T> val) {
  *address = val;
}
inline void asc_dcci_single(void* dst) { belay::simt::belay_simt_poll(dst); }
inline void asc_dcci_entire(void* dst) { belay::simt::belay_simt_poll(dst); }
inline void asc_nop() { belay::simt::belay_simt_poll(nullptr); }

inline unsigned __isUbuf(const void* ptr) {
  return static_cast<uint64_t>(static_cast<const std::byte*>(ptr) - belay::this_core.local_base) <
         ASC_UB_SIZE;
}
// Guess: no global memory is this near a thread's stack.
BELAY_API unsigned __isLocal(const void* ptr) {
  return reinterpret_cast<uintptr_t>(ptr) - reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) + 0x4000 <
         0x8000;
}
BELAY_API unsigned __isGlobal(const void* ptr) { return ptr != nullptr && !__isUbuf(ptr) && !__isLocal(ptr); }
inline size_t __cvta_generic_to_global(const void* ptr) { return reinterpret_cast<size_t>(ptr); }
inline size_t __cvta_generic_to_local(const void* ptr) { return reinterpret_cast<size_t>(ptr); }
inline size_t __cvta_generic_to_ubuf(const void* ptr) { return belay::local_offset(ptr); }
inline void* __cvta_global_to_generic(size_t rawbits) { return reinterpret_cast<void*>(rawbits); }
inline void* __cvta_local_to_generic(size_t rawbits) { return reinterpret_cast<void*>(rawbits); }
inline void* __cvta_ubuf_to_generic(size_t rawbits) { return belay::this_core.local_base + rawbits; }

template <class T>
int __popc(T x) {
  return __builtin_popcountg(static_cast<std::make_unsigned_t<T>>(x));
}
template <class T>
int __clz(T x) {
  return __builtin_clzg(static_cast<std::make_unsigned_t<T>>(x), int{8 * sizeof(T)});
}
template <class T>
int __ffs(T x) {
  return __builtin_ffsll(x);
}
template <class T>
T __brev(T x) {
  return __builtin_bitreverse64(x) >> (64 - 8 * sizeof(T));
}
inline unsigned __byte_perm(unsigned x, unsigned y, unsigned s) {
  unsigned result = 0;
  for (int i = 0; i < 4; ++i) result |= ((uint64_t{y} << 32 | x) >> 8 * (s >> 4 * i & 7) & 0xFF) << 8 * i;
  return result;
}

inline int __mulhi(int x, int y) { return belay::simt::multiply_high(x, y); }
// Templates give way to the copies that tests bring for the vendor's CPU mode, which lacks these two.
template <class = void>
unsigned __umulhi(unsigned x, unsigned y) {
  return belay::simt::multiply_high(x, y);
}
inline long long __mul64hi(long long x, long long y) { return belay::simt::multiply_high(x, y); }
inline unsigned long long __umul64hi(unsigned long long x, unsigned long long y) {
  return belay::simt::multiply_high(x, y);
}
inline long long __mul_i32toi64(int x, int y) { return static_cast<long long>(x) * y; }
template <class = void>
unsigned long long __mul_i32toi64(unsigned x, unsigned y) {
  return static_cast<unsigned long long>(x) * y;
}
inline int __mul24(int x, int y) {
  return static_cast<int>(__mul_i32toi64(int(unsigned(x) << 8) >> 8, int(unsigned(y) << 8) >> 8));
}
inline unsigned __umul24(unsigned x, unsigned y) { return (x & 0xFFFFFF) * (y & 0xFFFFFF); }
inline int __hadd(int x, int y) { return (int64_t{x} + y) >> 1; }
inline int __rhadd(int x, int y) { return (int64_t{x} + y + 1) >> 1; }
inline unsigned __uhadd(unsigned x, unsigned y) { return (uint64_t{x} + y) >> 1; }
inline unsigned __urhadd(unsigned x, unsigned y) { return (uint64_t{x} + y + 1) >> 1; }
inline unsigned __sad(int x, int y, unsigned z) { return __builtin_llabs(int64_t{x} - y) + z; }
inline unsigned __usad(unsigned x, unsigned y, unsigned z) { return __builtin_llabs(int64_t{x} - y) + z; }

inline float __fdividef(float x, float y) { return x / y; }
inline float __saturatef(float x) { return x > 0 ? (x < 1 ? x : 1) : 0; }
inline int __float_as_int(float x) { return __builtin_bit_cast(int, x); }
inline unsigned __float_as_uint(float x) { return __builtin_bit_cast(unsigned, x); }
inline float __int_as_float(int x) { return __builtin_bit_cast(float, x); }
inline float __uint_as_float(unsigned x) { return __builtin_bit_cast(float, x); }

// `define(name, rounding, ...)` for each rounding that a conversion's name can end in.
#define BELAY_FOR_ROUNDINGS(define, name, ...)                                         \
  define(name##_rn, NearestEven, __VA_ARGS__) define(name##_rz, Truncate, __VA_ARGS__) \
      define(name##_rd, Floor, __VA_ARGS__) define(name##_ru, Ceil, __VA_ARGS__)       \
          define(name##_rna, NearestAway, __VA_ARGS__)

// Templates, so that only those in use are compiled.
#define BELAY_CONVERSION(name, rounding, To, From)                           \
  template <belay::Overflow overflow = belay::Overflow::Natural>             \
  To name(From x) {                                                          \
    return belay::simt::convert<To, belay::Rounding::rounding, overflow>(x); \
  }

#define BELAY_INTEGER_CONVERSIONS(name, T)                                     \
  BELAY_FOR_ROUNDINGS(BELAY_CONVERSION, __##name##2##name, T, T)               \
  BELAY_FOR_ROUNDINGS(BELAY_CONVERSION, __##name##2int, int, T)                \
  BELAY_FOR_ROUNDINGS(BELAY_CONVERSION, __##name##2uint, unsigned, T)          \
  BELAY_FOR_ROUNDINGS(BELAY_CONVERSION, __##name##2ll, long long, T)           \
  BELAY_FOR_ROUNDINGS(BELAY_CONVERSION, __##name##2ull, unsigned long long, T) \
  BELAY_FOR_ROUNDINGS(BELAY_CONVERSION, __int2##name, T, int)                  \
  BELAY_FOR_ROUNDINGS(BELAY_CONVERSION, __uint2##name, T, unsigned)            \
  BELAY_FOR_ROUNDINGS(BELAY_CONVERSION, __ll2##name, T, long long)             \
  BELAY_FOR_ROUNDINGS(BELAY_CONVERSION, __ull2##name, T, unsigned long long)

BELAY_INTEGER_CONVERSIONS(float, float)
