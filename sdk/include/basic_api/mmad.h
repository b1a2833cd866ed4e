// The cube's matrix product.
#pragma once

#include "basic_api/cube_load.h"

namespace belay {

// Whether the chip being compiled for multiplies these types without scales.
constexpr bool are_cube_factors(ElementType a, ElementType b) {
  using E = ElementType;
  const auto is_float8 = [](E type) { return type == E::F8E4M3 || type == E::F8E5M2; };
  if (a != b || is_float8(a)) return __NPU_ARCH__ == 3510 && is_float8(a) && is_float8(b);
  return a == E::I8 || a == E::F16 || a == E::BF16 || a == E::F32 ||
         a == (__NPU_ARCH__ == 3510 ? E::HiF8 : E::I4);
}

constexpr bool are_scaled_factors(ElementType a, ElementType b) {
  return __NPU_ARCH__ == 3510 && takes_block_scales(a) && takes_block_scales(b) && bits_of(a) == bits_of(b);
}

// Mmad itself applies the scales when a factor's type has no other use.
template <class T>
constexpr bool is_always_scaled = std::is_same_v<T, MxFloat8E4M3> || std::is_same_v<T, MxFloat8E5M2> ||
                                  (takes_block_scales(cube_type_of<T>) && bits_of(cube_type_of<T>) == 4);

template <Multiplication::Kind kind, class T, class A, class B>
BELAY_API void mmad(const Call& call, const AscendC::LocalTensor<T>& dst, const AscendC::LocalTensor<A>& a,
                    const AscendC::LocalTensor<B>& b, const Region* bias, const AscendC::MmadParams& params) {
  constexpr ElementType left = cube_type_of<A>, right = cube_type_of<B>;
  static_assert(kind == Multiplication::Kind::BlockScaled ? are_scaled_factors(left, right)
                                                          : are_cube_factors(left, right),
                "this chip's cube does not multiply these two types");
  static_assert(cube_type_of<T> == sum_type(left),
                "dst must be int32_t for integer factors, and float for others");
  const bool has_bias = bias ? bias->space != Space::L0C : params.cmatrixSource;
  const auto start = start_of(params.cmatrixInitVal && !params.isBias, has_bias);
#if __NPU_ARCH__ == 3510
  const bool is_gemv = !params.disableGemv;
#else
  const bool is_gemv = true;
#endif
  multiply_fractals(call, region_of(dst), {region_of(a), left}, {region_of(b), right}, bias,
                    {params.m, params.n, params.k, start, kind, UnitFlag{params.unitFlag},
                     params.kDirectionAlign, is_gemv});
}

template <class A>
constexpr auto kKindOfMmad =
    is_always_scaled<AscendC::PrimT<A>> ? Multiplication::Kind::BlockScaled : Multiplication::Kind::Plain;

}  // namespace belay

namespace AscendC {

#define BELAY_MMAD(Name, kind)                                                                           \
  template <class T, class U, class S>                                                                   \
  BELAY_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter, \
                      const MmadParams& params) {                                                        \
    belay::mmad<kind>(#Name, dst, fm, filter, nullptr, params);                                          \
  }                                                                                                      \
  template <class T, class U, class S, class V>                                                          \
  BELAY_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& fm, const LocalTensor<S>& filter, \
                      const LocalTensor<V>& bias, const MmadParams& params) {                            \
    static_assert(std::is_same_v<PrimT<T>, PrimT<V>>, "bias must have the type of dst");                 \
    const belay::Region table = belay::region_of(bias);                                                  \
    belay::mmad<kind>(#Name, dst, fm, filter, &table, params);                                           \
  }
BELAY_MMAD(Mmad, belay::kKindOfMmad<U>)
#if __NPU_ARCH__ == 3510
BELAY_MMAD(MmadMx, belay::Multiplication::Kind::BlockScaled)
#else
template <class T = int32_t, class U = int8_t>
BELAY_API void MmadWithSparse(const LocalTensor<T>& dst, const LocalTensor<U>& fm,
                              const LocalTensor<U>& filter, const MmadParams& params) {
  static_assert(std::is_same_v<PrimT<U>, int8_t>, "MmadWithSparse multiplies int8_t");
  belay::mmad<belay::Multiplication::Kind::Sparse>("MmadWithSparse", dst, fm, filter, nullptr, params);
}
#endif
#undef BELAY_MMAD

BELAY_API void SetHF32Mode(bool isOn) { belay::set_hf32("SetHF32Mode", isOn); }
BELAY_API void SetHF32Mode(HF32Mode mode) { SetHF32Mode(mode == HF32Mode::ENABLE); }
BELAY_API void SetHF32TransMode(bool tiesAway) { belay::set_hf32_ties("SetHF32TransMode", !tiesAway); }
BELAY_API void SetHF32TransMode(HF32TransMode mode) { SetHF32TransMode(mode == HF32TransMode::NEAREST_ZERO); }

// The order in which the card works through the fractals changes no result.
inline void SetMMLayoutTransform(bool) {}
inline void SetMMRowMajor() {}
inline void SetMMColumnMajor() {}

}  // namespace AscendC
