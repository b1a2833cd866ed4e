// AscendC::Simt: the SIMT API under C++ names.
#pragma once

#include "simt_api/device_atomic_functions.h"
#include "simt_api/device_functions.h"
#include "simt_api/device_sync_functions.h"
#include "simt_api/device_warp_functions.h"
#include "simt_api/special_functions.h"
#include "utils/debug/asc_printf.h"

// Functions of floats, which 16-bit floats go through.
#define BELAY_SIMT_FUNCTION(Name, function)                          \
  template <class T, class... Rest>                                  \
  T Name(T x, Rest... rest) {                                        \
    return static_cast<T>(function(static_cast<float>(x), rest...)); \
  }
#define BELAY_SIMT_LIBM(Name, name) BELAY_SIMT_FUNCTION(Name, __builtin_##name##f)

namespace AscendC::Simt {

using Dim3 = ::dim3;
enum class SatMode { NO_SAT, SAT };

using AscendC::PRINTF;
using AscendC::printf;

template <auto funcPtr, class... Args>
BELAY_API void VF_CALL(Dim3 threadNums, Args&&... args) {
  asc_vf_call<funcPtr>(threadNums, static_cast<Args&&>(args)...);
}

template <int32_t dim = 0>
uint32_t GetThreadIdx() {
  return dim == 0 ? threadIdx.x : dim == 1 ? threadIdx.y : threadIdx.z;
}
template <int32_t dim = 0>
uint32_t GetThreadNum() {
  return dim == 0 ? blockDim.x : dim == 1 ? blockDim.y : blockDim.z;
}
inline uint32_t GetBlockIdx() { return blockIdx.x; }
inline uint32_t GetBlockNum() { return gridDim.x; }
inline int32_t GetWarpSize() { return warpSize; }

BELAY_API void ThreadBarrier() { asc_syncthreads(); }
inline void ThreadFence() { asc_threadfence(); }

BELAY_WARP_FUNCTIONS(WarpBallotSync, WarpActiveMask, WarpAnySync, WarpAllSync, WarpShflSync, WarpShflUpSync,
                     WarpShflDownSync, WarpShflXorSync, WarpReduceAddSync, WarpReduceMaxSync,
                     WarpReduceMinSync)

template <class T>
belay::simt::Plain<T> AtomicCas(T* address, belay::simt::Plain<T> compare, belay::simt::Plain<T> val) {
  return asc_atomic_cas(address, compare, val);
}

// Divides by the number that GetUintDivMagicAndShift was given.
template <class T>
T UintDiv(T dividend, T magic, T shift) {
  static_assert(belay::is_one_of<T, uint32_t, uint64_t>, "Simt::UintDiv takes uint32_t or uint64_t");
  return (belay::simt::multiply_high(dividend, magic) + dividend) >> shift;
}

template <class T, class U, RoundMode roundMode, SatMode satMode = SatMode::NO_SAT>
T Cast(U x) {
  constexpr auto kOverflow = satMode == SatMode::SAT ? belay::Overflow::Saturate : belay::Overflow::Natural;
  return belay::simt::convert<T, belay::rounding_of(roundMode), kOverflow>(x);
}

// Functions of any type.
#define BELAY_SIMT_GENERIC(Result, Name, parameters, result) \
  template <class T>                                         \
  Result Name parameters {                                   \
    return result;                                           \
  }
BELAY_SIMT_GENERIC(T, Abs, (T x), x <= T(0) ? T(0) - x : x)
BELAY_SIMT_GENERIC(T, Max, (T x, T y), belay::simt::larger(x, y))
BELAY_SIMT_GENERIC(T, Min, (T x, T y), belay::simt::smaller(x, y))
BELAY_SIMT_GENERIC(T, MulHi, (T x, T y), belay::simt::multiply_high(x, y))
BELAY_SIMT_GENERIC(T, Brev, (T x), __brev(x))
BELAY_SIMT_GENERIC(T, BytePerm, (T x, T y, T s), __byte_perm(x, y, s))
BELAY_SIMT_GENERIC(int32_t, Clz, (T x), __clz(x))
BELAY_SIMT_GENERIC(int32_t, Popc, (T x), __popc(x))
BELAY_SIMT_GENERIC(int32_t, Ffs, (T x), __ffs(x))
BELAY_SIMT_GENERIC(int32_t, Ilogb, (T x), __builtin_ilogbf(x))
BELAY_SIMT_GENERIC(bool, IsNan, (T x), __builtin_isnan(static_cast<float>(x)))
BELAY_SIMT_GENERIC(bool, IsInf, (T x), __builtin_isinf(static_cast<float>(x)))
BELAY_SIMT_GENERIC(bool, IsFinite, (T x), __builtin_isfinite(static_cast<float>(x)))
BELAY_SIMT_GENERIC(T, Frexp, (T x, int& exp), __builtin_frexpf(x, &exp))
BELAY_SIMT_GENERIC(T, Norm, (int n, T* a), normf(n, a))
BELAY_SIMT_GENERIC(T, Rnorm, (int n, T* a), rnormf(n, a))
BELAY_SIMT_GENERIC(void, Sincos, (T x, T& s, T& c), __builtin_sincosf(x, &s, &c))
BELAY_SIMT_GENERIC(void, Sincospi, (T x, T& s, T& c), sincospif(x, &s, &c))

BELAY_SIMT_LIBM(Round, round)
BELAY_SIMT_LIBM(Rint, rint)
BELAY_SIMT_LIBM(Floor, floor)
BELAY_SIMT_LIBM(Ceil, ceil)
BELAY_SIMT_LIBM(Trunc, trunc)
BELAY_SIMT_LIBM(NearbyInt, nearbyint)
BELAY_SIMT_LIBM(Fma, fma)
BELAY_SIMT_LIBM(Fdim, fdim)
BELAY_SIMT_LIBM(RemQuo, remquo)
BELAY_SIMT_LIBM(Mod, fmod)
BELAY_SIMT_LIBM(Remainder, remainder)
BELAY_SIMT_LIBM(CopySign, copysign)
BELAY_SIMT_LIBM(NextAfter, nextafter)
BELAY_SIMT_LIBM(ScaLbn, scalbn)
BELAY_SIMT_LIBM(Ldexp, ldexp)
BELAY_SIMT_LIBM(Sin, sin)
BELAY_SIMT_LIBM(Cos, cos)
BELAY_SIMT_LIBM(Tan, tan)
BELAY_SIMT_LIBM(Asin, asin)
BELAY_SIMT_LIBM(Acos, acos)
BELAY_SIMT_LIBM(Atan, atan)
BELAY_SIMT_LIBM(Atan2, atan2)
BELAY_SIMT_LIBM(Sinh, sinh)
BELAY_SIMT_LIBM(Cosh, cosh)
BELAY_SIMT_LIBM(Tanh, tanh)
BELAY_SIMT_LIBM(Asinh, asinh)
BELAY_SIMT_LIBM(Acosh, acosh)
BELAY_SIMT_LIBM(Atanh, atanh)
BELAY_SIMT_LIBM(Exp, exp)
BELAY_SIMT_LIBM(Exp2, exp2)
BELAY_SIMT_LIBM(Exp10, exp10)
BELAY_SIMT_LIBM(Expm1, expm1)
BELAY_SIMT_LIBM(Log, log)
BELAY_SIMT_LIBM(Log2, log2)
BELAY_SIMT_LIBM(Log10, log10)
BELAY_SIMT_LIBM(Log1p, log1p)
BELAY_SIMT_LIBM(Logb, logb)
BELAY_SIMT_LIBM(Pow, pow)
BELAY_SIMT_LIBM(Sqrt, sqrt)
BELAY_SIMT_LIBM(Cbrt, cbrt)
BELAY_SIMT_LIBM(Hypot, hypot)
BELAY_SIMT_LIBM(Erf, erf)
BELAY_SIMT_LIBM(Erfc, erfc)
BELAY_SIMT_LIBM(Tgamma, tgamma)
BELAY_SIMT_LIBM(Lgamma, lgamma)

BELAY_SIMT_FUNCTION(Sinpi, sinpif)
BELAY_SIMT_FUNCTION(Cospi, cospif)
BELAY_SIMT_FUNCTION(Tanpi, tanpif)
BELAY_SIMT_FUNCTION(Rsqrt, rsqrtf)
BELAY_SIMT_FUNCTION(Rcbrt, rcbrtf)
BELAY_SIMT_FUNCTION(Rhypot, rhypotf)
BELAY_SIMT_FUNCTION(Norm3d, norm3df)
BELAY_SIMT_FUNCTION(Norm4d, norm4df)
BELAY_SIMT_FUNCTION(Rnorm3d, rnorm3df)
BELAY_SIMT_FUNCTION(Rnorm4d, rnorm4df)
BELAY_SIMT_FUNCTION(Erfinv, erfinvf)
BELAY_SIMT_FUNCTION(Erfcinv, erfcinvf)
BELAY_SIMT_FUNCTION(Erfcx, erfcxf)
BELAY_SIMT_FUNCTION(Normcdf, normcdff)
BELAY_SIMT_FUNCTION(CylBesselI0, cyl_bessel_i0f)
BELAY_SIMT_FUNCTION(CylBesselI1, cyl_bessel_i1f)

}  // namespace AscendC::Simt
