// The C API's register instructions, which are those of AscendC::Reg under other names.
#pragma once

#include "c_api/system.h"
#include "cce/register_builtins.h"

#define BELAY_C_REGISTER_TYPE(T) using vector_##T = belay::reg::Register<T>;
BELAY_C_REGISTER_TYPE(int4x2_t)
BELAY_C_REGISTER_TYPE(int8_t)
BELAY_C_REGISTER_TYPE(uint8_t)
BELAY_C_REGISTER_TYPE(int16_t)
BELAY_C_REGISTER_TYPE(uint16_t)
BELAY_C_REGISTER_TYPE(int32_t)
BELAY_C_REGISTER_TYPE(uint32_t)
BELAY_C_REGISTER_TYPE(int64_t)
BELAY_C_REGISTER_TYPE(uint64_t)
BELAY_C_REGISTER_TYPE(fp4x2_e1m2_t)
BELAY_C_REGISTER_TYPE(fp4x2_e2m1_t)
BELAY_C_REGISTER_TYPE(fp8_e4m3fn_t)
BELAY_C_REGISTER_TYPE(fp8_e5m2_t)
BELAY_C_REGISTER_TYPE(fp8_e8m0_t)
BELAY_C_REGISTER_TYPE(hifloat8_t)
BELAY_C_REGISTER_TYPE(half)
BELAY_C_REGISTER_TYPE(bfloat16_t)
BELAY_C_REGISTER_TYPE(float)

// These take by value what AscendC::Reg takes by reference, so an argument may be constant or temporary.
#define BELAY_C_REG(name, ...)                                                  \
  template <class... Args>                                                      \
  BELAY_API auto name(Args&&... args) {                                         \
    using namespace AscendC::Reg;                                               \
    return AscendC::Reg::__VA_ARGS__(const_cast<std::decay_t<Args>&>(args)...); \
  }

// `low` and `high` stand for one template of registers, and one of masks.
#define BELAY_C_HALVES(Name, low, high) \
  BELAY_C_HALF(low, Name, LOWEST)       \
  BELAY_C_HALF(high, Name, HIGHEST)
#define BELAY_C_HALF(name, Name, part)                             \
  template <class To, class From>                                  \
  BELAY_API void name(To& dst, From src) {                         \
    using namespace AscendC::Reg;                                  \
    if constexpr (std::is_same_v<To, vector_bool>) {               \
      Name<HighLowPart::part>(dst, src);                           \
    } else {                                                       \
      Name<DefaultType, DefaultType, HighLowPart::part>(dst, src); \
    }                                                              \
  }

#define BELAY_C_MASKS(width)                                                                      \
  BELAY_API vector_bool asc_create_mask_b##width(belay::reg::Pattern pat_mode) {                  \
    return pset_b##width(pat_mode);                                                               \
  }                                                                                               \
  BELAY_API vector_bool asc_update_mask_b##width(uint32_t& value) { return plt_b##width(value); } \
  BELAY_C_REG(asc_intlv_b##width, Interleave<uint##width##_t>)                                    \
  BELAY_C_REG(asc_deintlv_b##width, DeInterleave<uint##width##_t>)
BELAY_C_MASKS(8)
BELAY_C_MASKS(16)
BELAY_C_MASKS(32)

#define BELAY_C_COMPARISON(name, mode)                            \
  BELAY_C_REG(name, Compare<DefaultType, AscendC::CMPMODE::mode>) \
  BELAY_C_REG(name##_scalar, Compares<DefaultType, AscendC::CMPMODE::mode>)
BELAY_C_COMPARISON(asc_lt, LT)
BELAY_C_COMPARISON(asc_gt, GT)
BELAY_C_COMPARISON(asc_eq, EQ)
BELAY_C_COMPARISON(asc_le, LE)
BELAY_C_COMPARISON(asc_ge, GE)
BELAY_C_COMPARISON(asc_ne, NE)

BELAY_C_HALVES(Pack, asc_pack_to_low, asc_pack_to_high)
BELAY_C_HALVES(Pack, asc_pack, asc_pack_v2)
BELAY_C_HALVES(UnPack, asc_unpack_lower, asc_unpack_upper)

BELAY_C_REG(asc_abs, Abs)
BELAY_C_REG(asc_neg, Neg)
BELAY_C_REG(asc_relu, Relu)
BELAY_C_REG(asc_exp, Exp)
BELAY_C_REG(asc_ln, Ln)
BELAY_C_REG(asc_sqrt, Sqrt)
BELAY_C_REG(asc_not, Not)
BELAY_C_REG(asc_add, Add)
BELAY_C_REG(asc_addc, AddC)
BELAY_C_REG(asc_sub, Sub)
BELAY_C_REG(asc_subc, SubC)
BELAY_C_REG(asc_mul, Mul)
BELAY_C_REG(asc_mull, Mull)
BELAY_C_REG(asc_div, Div)
BELAY_C_REG(asc_max, Max)
BELAY_C_REG(asc_min, Min)
BELAY_C_REG(asc_and, And)
BELAY_C_REG(asc_or, Or)
BELAY_C_REG(asc_xor, Xor)
BELAY_C_REG(asc_prelu, Prelu)
BELAY_C_REG(asc_abs_sub, AbsSub)
BELAY_C_REG(asc_madd, MulDstAdd)
BELAY_C_REG(asc_axpy, Axpy)
BELAY_C_REG(asc_shiftleft, ShiftLeft)
BELAY_C_REG(asc_shiftright, ShiftRight)
BELAY_C_REG(asc_add_scalar, Adds)
BELAY_C_REG(asc_mul_scalar, Muls)
BELAY_C_REG(asc_max_scalar, Maxs)
BELAY_C_REG(asc_min_scalar, Mins)
BELAY_C_REG(asc_leakyrelu, LeakyRelu)
BELAY_C_REG(asc_shiftleft_scalar, ShiftLefts)
BELAY_C_REG(asc_shiftright_scalar, ShiftRights)
BELAY_C_REG(asc_exp_sub, ExpSub)
BELAY_C_REG(asc_exp_sub_v2, ExpSub<DefaultType, DefaultType, RegLayout::ONE>)
BELAY_C_REG(asc_muls, MulsCast)
BELAY_C_REG(asc_muls_v2, MulsCast<DefaultType, DefaultType, float, RegLayout::ONE>)
BELAY_C_REG(asc_select, Select)
BELAY_C_REG(asc_copy, Move)
BELAY_C_REG(asc_duplicate, Duplicate)
BELAY_C_REG(asc_duplicate_scalar, Duplicate)
BELAY_C_REG(asc_arange, Arange)
BELAY_C_REG(asc_arange_descend, Arange<DefaultType, IndexOrder::DECREASE_ORDER>)
BELAY_C_REG(asc_intlv, Interleave)
BELAY_C_REG(asc_deintlv, DeInterleave)
BELAY_C_REG(asc_squeeze, Squeeze)
BELAY_C_REG(asc_squeeze_v2, Squeeze<DefaultType, GatherMaskMode::STORE_REG>)
BELAY_C_REG(asc_squeeze_with_status, Squeeze<DefaultType, GatherMaskMode::STORE_REG>)
BELAY_C_REG(asc_unsqueeze, Unsqueeze)
BELAY_C_REG(asc_pair_reduce_sum, PairReduceElem)
BELAY_C_REG(asc_reduce_sum, Reduce<ReduceType::SUM>)
BELAY_C_REG(asc_reduce_sum_datablock, ReduceDataBlock<ReduceType::SUM>)
BELAY_C_REG(asc_reduce_max, Reduce<ReduceType::MAX>)
BELAY_C_REG(asc_reduce_max_datablock, ReduceDataBlock<ReduceType::MAX>)
BELAY_C_REG(asc_reduce_min, Reduce<ReduceType::MIN>)
BELAY_C_REG(asc_reduce_min_datablock, ReduceDataBlock<ReduceType::MIN>)
BELAY_C_REG(asc_rint, Truncate<DefaultType, AscendC::RoundMode::CAST_RINT>)
BELAY_C_REG(asc_round, Truncate<DefaultType, AscendC::RoundMode::CAST_ROUND>)
BELAY_C_REG(asc_floor, Truncate<DefaultType, AscendC::RoundMode::CAST_FLOOR>)
BELAY_C_REG(asc_ceil, Truncate<DefaultType, AscendC::RoundMode::CAST_CEIL>)
BELAY_C_REG(asc_trunc, Truncate<DefaultType, AscendC::RoundMode::CAST_TRUNC>)
BELAY_C_REG(asc_frequency_histogram_bin0,
            Histograms<DefaultType, DefaultType, HistogramsBinType::BIN0, HistogramsType::FREQUENCY>)
BELAY_C_REG(asc_frequency_histogram_bin1,
            Histograms<DefaultType, DefaultType, HistogramsBinType::BIN1, HistogramsType::FREQUENCY>)
BELAY_C_REG(asc_cumulative_histogram_bin0,
            Histograms<DefaultType, DefaultType, HistogramsBinType::BIN0, HistogramsType::ACCUMULATE>)
BELAY_C_REG(asc_cumulative_histogram_bin1,
            Histograms<DefaultType, DefaultType, HistogramsBinType::BIN1, HistogramsType::ACCUMULATE>)

template <int bytes = 2>
BELAY_API vector_bool asc_get_mask_spr_b16() {
  return AscendC::Reg::MoveMask<belay::reg::Unsigned<bytes>>();
}
template <int bytes = 4>
BELAY_API vector_bool asc_get_mask_spr_b32() {
  return asc_get_mask_spr_b16<bytes>();
}

BELAY_API void asc_clear_ar_spr() { AscendC::ClearSpr<AscendC::SpecialPurposeReg::AR>(); }
BELAY_API int64_t asc_get_ar_spr() { return AscendC::GetSpr<AscendC::SpecialPurposeReg::AR>(); }
BELAY_API int64_t asc_get_squeeze_status() { return asc_get_ar_spr(); }

// A conversion's name goes on to give its rounding, whether it saturates, and which narrow lanes it uses.
#define BELAY_C_CAST(name, layout, saturates, rounding, To, From)                                    \
  template <class R = belay::reg::Register<To>>                                                      \
  BELAY_API void name(std::common_type_t<R>& dst, const belay::reg::Register<From>& src,             \
                      const vector_bool& mask) {                                                     \
    belay::reg::convert_as_set<layout, belay::Rounding::rounding, false>(dst, src, mask, saturates); \
  }
#define BELAY_C_ONE_LAYOUT(name, ...) BELAY_C_CAST(name, 0, __VA_ARGS__)
#define BELAY_C_TWO_LAYOUTS(name, ...) \
  BELAY_C_CAST(name, 0, __VA_ARGS__) BELAY_C_CAST(name##_v2, 1, __VA_ARGS__)
#define BELAY_C_FOUR_LAYOUTS(name, ...)  \
  BELAY_C_TWO_LAYOUTS(name, __VA_ARGS__) \
  BELAY_C_CAST(name##_v3, 2, __VA_ARGS__) BELAY_C_CAST(name##_v4, 3, __VA_ARGS__)
#define BELAY_C_WIDENING(name, layouts, ...) BELAY_C_##layouts(name, false, NearestEven, __VA_ARGS__)
#define BELAY_C_NARROWING(name, rounding, layouts, ...) \
  BELAY_C_##layouts(name, false, rounding, __VA_ARGS__) \
      BELAY_C_##layouts(name##_sat, true, rounding, __VA_ARGS__)
#define BELAY_C_ROUNDING(name, ...)                       \
  BELAY_C_NARROWING(name##_rn, NearestEven, __VA_ARGS__)  \
  BELAY_C_NARROWING(name##_rna, NearestAway, __VA_ARGS__) \
  BELAY_C_NARROWING(name##_rd, Floor, __VA_ARGS__)        \
  BELAY_C_NARROWING(name##_ru, Ceil, __VA_ARGS__)         \
  BELAY_C_NARROWING(name##_rz, Truncate, __VA_ARGS__)

BELAY_C_WIDENING(asc_int4x22int16, FOUR_LAYOUTS, int16_t, int4x2_t)
BELAY_C_WIDENING(asc_int4x22half, FOUR_LAYOUTS, half, int4x2_t)
BELAY_C_WIDENING(asc_int4x22bfloat16, FOUR_LAYOUTS, bfloat16_t, int4x2_t)
BELAY_C_WIDENING(asc_int82int16, TWO_LAYOUTS, int16_t, int8_t)
BELAY_C_WIDENING(asc_int82int32, FOUR_LAYOUTS, int32_t, int8_t)
BELAY_C_WIDENING(asc_int82half, TWO_LAYOUTS, half, int8_t)
BELAY_C_WIDENING(asc_uint82uint16, TWO_LAYOUTS, uint16_t, uint8_t)
BELAY_C_WIDENING(asc_uint82uint32, FOUR_LAYOUTS, uint32_t, uint8_t)
BELAY_C_WIDENING(asc_uint82half, TWO_LAYOUTS, half, uint8_t)
BELAY_C_WIDENING(asc_int162int32, TWO_LAYOUTS, int32_t, int16_t)
BELAY_C_WIDENING(asc_int162uint32, TWO_LAYOUTS, uint32_t, int16_t)
BELAY_C_WIDENING(asc_int162float, TWO_LAYOUTS, float, int16_t)
BELAY_C_WIDENING(asc_uint162uint32, TWO_LAYOUTS, uint32_t, uint16_t)
BELAY_C_WIDENING(asc_int322int64, TWO_LAYOUTS, int64_t, int32_t)
BELAY_C_WIDENING(asc_e1m2x22bfloat16, FOUR_LAYOUTS, bfloat16_t, fp4x2_e1m2_t)
BELAY_C_WIDENING(asc_e2m1x22bfloat16, FOUR_LAYOUTS, bfloat16_t, fp4x2_e2m1_t)
BELAY_C_WIDENING(asc_e4m32float, FOUR_LAYOUTS, float, fp8_e4m3fn_t)
BELAY_C_WIDENING(asc_e5m22float, FOUR_LAYOUTS, float, fp8_e5m2_t)
BELAY_C_WIDENING(asc_hif82half, TWO_LAYOUTS, half, hifloat8_t)
BELAY_C_WIDENING(asc_hif82float, FOUR_LAYOUTS, float, hifloat8_t)
BELAY_C_WIDENING(asc_half2float, TWO_LAYOUTS, float, half)
BELAY_C_WIDENING(asc_bfloat162float, TWO_LAYOUTS, float, bfloat16_t)

BELAY_C_NARROWING(asc_int162uint8, NearestEven, TWO_LAYOUTS, uint8_t, int16_t)
BELAY_C_NARROWING(asc_uint162uint8, NearestEven, TWO_LAYOUTS, uint8_t, uint16_t)
BELAY_C_NARROWING(asc_int322uint8, NearestEven, FOUR_LAYOUTS, uint8_t, int32_t)
BELAY_C_NARROWING(asc_int322int16, NearestEven, TWO_LAYOUTS, int16_t, int32_t)
BELAY_C_NARROWING(asc_int322uint16, NearestEven, TWO_LAYOUTS, uint16_t, int32_t)
BELAY_C_NARROWING(asc_uint322uint8, NearestEven, FOUR_LAYOUTS, uint8_t, uint32_t)
BELAY_C_NARROWING(asc_uint322int16, NearestEven, TWO_LAYOUTS, int16_t, uint32_t)
BELAY_C_NARROWING(asc_uint322uint16, NearestEven, TWO_LAYOUTS, uint16_t, uint32_t)
BELAY_C_NARROWING(asc_int642int32, NearestEven, TWO_LAYOUTS, int32_t, int64_t)
BELAY_C_NARROWING(asc_float2half_ro, Odd, TWO_LAYOUTS, half, float)
BELAY_C_NARROWING(asc_float2e4m3_rn, NearestEven, FOUR_LAYOUTS, fp8_e4m3fn_t, float)
BELAY_C_NARROWING(asc_float2e5m2_rn, NearestEven, FOUR_LAYOUTS, fp8_e5m2_t, float)
BELAY_C_NARROWING(asc_half2hif8_rna, NearestAway, TWO_LAYOUTS, hifloat8_t, half)
BELAY_C_NARROWING(asc_half2hif8_rh, Hybrid, TWO_LAYOUTS, hifloat8_t, half)
BELAY_C_NARROWING(asc_float2hif8_rna, NearestAway, FOUR_LAYOUTS, hifloat8_t, float)
BELAY_C_NARROWING(asc_float2hif8_rh, Hybrid, FOUR_LAYOUTS, hifloat8_t, float)

BELAY_C_ROUNDING(asc_int162half, ONE_LAYOUT, half, int16_t)
BELAY_C_ROUNDING(asc_int322float, ONE_LAYOUT, float, int32_t)
BELAY_C_ROUNDING(asc_int642float, TWO_LAYOUTS, float, int64_t)
BELAY_C_ROUNDING(asc_half2int4x2, FOUR_LAYOUTS, int4x2_t, half)
BELAY_C_ROUNDING(asc_half2int8, TWO_LAYOUTS, int8_t, half)
BELAY_C_ROUNDING(asc_half2uint8, TWO_LAYOUTS, uint8_t, half)
BELAY_C_ROUNDING(asc_half2int16, ONE_LAYOUT, int16_t, half)
BELAY_C_ROUNDING(asc_half2int32, TWO_LAYOUTS, int32_t, half)
BELAY_C_ROUNDING(asc_half2bfloat16, ONE_LAYOUT, bfloat16_t, half)
BELAY_C_ROUNDING(asc_bfloat162int32, TWO_LAYOUTS, int32_t, bfloat16_t)
BELAY_C_ROUNDING(asc_bfloat162e1m2x2, FOUR_LAYOUTS, fp4x2_e1m2_t, bfloat16_t)
BELAY_C_ROUNDING(asc_bfloat162e2m1x2, FOUR_LAYOUTS, fp4x2_e2m1_t, bfloat16_t)
BELAY_C_ROUNDING(asc_bfloat162half, ONE_LAYOUT, half, bfloat16_t)
BELAY_C_ROUNDING(asc_float2int16, TWO_LAYOUTS, int16_t, float)
BELAY_C_ROUNDING(asc_float2int32, ONE_LAYOUT, int32_t, float)
BELAY_C_ROUNDING(asc_float2int64, TWO_LAYOUTS, int64_t, float)
BELAY_C_ROUNDING(asc_float2half, TWO_LAYOUTS, half, float)
BELAY_C_ROUNDING(asc_float2bfloat16, TWO_LAYOUTS, bfloat16_t, float)

#define BELAY_C_SCALAR_CAST(suffix, mode)                                  \
  inline int32_t asc_float2int32_##suffix(float value) {                   \
    return AscendC::Cast<float, int32_t, AscendC::RoundMode::mode>(value); \
  }
BELAY_C_SCALAR_CAST(rn, CAST_RINT)
BELAY_C_SCALAR_CAST(rna, CAST_ROUND)
BELAY_C_SCALAR_CAST(rd, CAST_FLOOR)
BELAY_C_SCALAR_CAST(ru, CAST_CEIL)
