// The compiler's own types for the 950's registers, and those of its functions that programs mix with
// AscendC::Reg.
#pragma once

#include "basic_api/reg_compute/kernel_reg_compute_intf.h"

using vector_s8 = belay::reg::Register<int8_t>;
using vector_u8 = belay::reg::Register<uint8_t>;
using vector_s16 = belay::reg::Register<int16_t>;
using vector_u16 = belay::reg::Register<uint16_t>;
using vector_s32 = belay::reg::Register<int32_t>;
using vector_u32 = belay::reg::Register<uint32_t>;
using vector_s64 = belay::reg::Register<int64_t>;
using vector_u64 = belay::reg::Register<uint64_t>;
using vector_f16 = belay::reg::Register<half>;
using vector_bf16 = belay::reg::Register<bfloat16_t>;
using vector_f32 = belay::reg::Register<float>;

#define BELAY_PATTERN(name) constexpr auto PAT_##name = belay::reg::Pattern::name;
BELAY_PATTERN(ALL)
BELAY_PATTERN(VL1)
BELAY_PATTERN(VL2)
BELAY_PATTERN(VL3)
BELAY_PATTERN(VL4)
BELAY_PATTERN(VL8)
BELAY_PATTERN(VL16)
BELAY_PATTERN(VL32)
BELAY_PATTERN(VL64)
BELAY_PATTERN(VL128)
BELAY_PATTERN(M3)
BELAY_PATTERN(M4)
BELAY_PATTERN(H)
BELAY_PATTERN(Q)
BELAY_PATTERN(ALLF)

constexpr auto MODE_ZEROING = AscendC::Reg::MaskMergeMode::ZEROING;
constexpr auto MODE_MERGING = AscendC::Reg::MaskMergeMode::MERGING;
constexpr auto POST_UPDATE = AscendC::Reg::PostLiteral::POST_MODE_UPDATE;

enum MEM_TYPE {
  VV_ALL,
  VST_VLD,
  VLD_VST,
  VST_VST,
  VS_ALL,
  VST_LD,
  VLD_ST,
  VST_ST,
  SV_ALL,
  ST_VLD,
  LD_VST,
  ST_VST,
  SS_ALL,
  ST_LD,
  LD_ST,
  ST_ST
};
inline void mem_bar(MEM_TYPE) {}

#define BELAY_MASK_BUILTINS(width)                                                               \
  template <int N = belay::kRepeatBytes * 8 / width>                                             \
  BELAY_API vector_bool pset_b##width(belay::reg::Pattern pattern) {                             \
    return belay::reg::patterned_mask<N>(pattern);                                               \
  }                                                                                              \
  template <int N = belay::kRepeatBytes * 8 / width>                                             \
  BELAY_API vector_bool pge_b##width(belay::reg::Pattern pattern) {                              \
    return pset_b##width<N>(pattern);                                                            \
  }                                                                                              \
  template <int N = belay::kRepeatBytes * 8 / width>                                             \
  BELAY_API vector_bool plt_b##width(uint32_t& remaining, decltype(POST_UPDATE) = POST_UPDATE) { \
    return belay::reg::take_lanes<N>(remaining);                                                 \
  }
BELAY_MASK_BUILTINS(8)
BELAY_MASK_BUILTINS(16)
BELAY_MASK_BUILTINS(32)

template <class R, class Scalar>
BELAY_API void vdup(R& dst, Scalar value, vector_bool mask, decltype(MODE_ZEROING) mode) {
  using namespace AscendC::Reg;
  mode == MODE_MERGING ? Duplicate<DefaultType, MODE_MERGING>(dst, value, mask) : Duplicate(dst, value, mask);
}

template <class R, class T>
BELAY_API void vstus(vector_align& carry, uint32_t count, R& src, T*& dst, decltype(POST_UPDATE)) {
  AscendC::Reg::StoreUnAlign(dst, src, carry, count);
}

template <class T>
BELAY_API void vstas(vector_align& carry, T*& dst, int32_t step, decltype(POST_UPDATE)) {
  AscendC::Reg::StoreUnAlignPost(dst, carry, step);
}
template <class T>
BELAY_API void vstas(vector_align& carry, T* dst, int32_t) {
  AscendC::Reg::StoreUnAlignPost(dst, carry);
}
