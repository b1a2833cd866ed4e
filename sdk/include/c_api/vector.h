// The C API's vector instructions on UB. Most have a form that counts elements, and the compiler's form that
// repeats under the mask register.
#pragma once

#include "belay/instructions/permute.h"
#include "belay/instructions/reduce.h"
#include "belay/instructions/sort.h"
#include "c_api/copy.h"
#include "cce/vector_builtins.h"

template <class T>
BELAY_API void asc_transpose(T* dst, const T* src) {
  BELAY_C_TRANSFER(asc_transpose, UB, UB);
  belay::transpose_matrices(call, sizeof(T), to, from, 1, 16, 16);
}
BELAY_C_WAITING(asc_transpose)

template <class T>
BELAY_API void asc_bitsort(T* dst, const T* src, const uint32_t* indices, int32_t repeat) {
  BELAY_C_TRANSFER(asc_bitsort, UB, UB);
  belay::sort_pairs(call, belay::element_type_of<T>, to, from,
                    belay::local_region(call, belay::Space::UB, indices), repeat, false);
}
BELAY_C_WAITING(asc_bitsort)

constexpr int ASC_C_API_MRGSORT_ELEMENT_LEN = 4;

template <class T>
BELAY_API void asc_mrgsort4(T* dst, T* const* src, uint8_t repeat, uint16_t length0, uint16_t length1,
                            uint16_t length2, uint16_t length3, bool if_exhausted_suspension,
                            uint8_t valid_bit) {
  const belay::Call call("asc_mrgsort4");
  const auto at = [&](const T* pointer) { return belay::local_region(call, belay::Space::UB, pointer); };
  belay::merge_pairs(call, belay::element_type_of<T>, at(dst),
                     {{at(src[0]), at(src[1]), at(src[2]), at(src[3])},
                      {length0, length1, length2, length3},
                      valid_bit,
                      if_exhausted_suspension,
                      repeat});
}
BELAY_C_WAITING(asc_mrgsort4)

#if __NPU_ARCH__ == 2201

BELAY_API void asc_set_mask_count() { set_mask_count(); }
BELAY_API void asc_set_mask_norm() { set_mask_norm(); }
BELAY_C_NAME(asc_set_vector_mask, set_vector_mask)
BELAY_C_NAME(asc_set_cmp_mask, set_cmpmask)
BELAY_C_NAME(asc_get_cmp_mask, get_cmpmask)
BELAY_C_NAME(asc_set_deq_scale, set_deqscale)

#define BELAY_DENSE(name) belay::lanes_at(call, name, 1, 8)

#define BELAY_C_UNARY(name, op)                                                                         \
  BELAY_RAW_UNARY(name, op)                                                                             \
  template <class T>                                                                                    \
  BELAY_API void name(T* dst, const T* src, uint32_t count) {                                           \
    const belay::Call call(#name);                                                                      \
    belay::elementwise(call, belay::Op::op, belay::counted(count), BELAY_DENSE(dst), BELAY_DENSE(src)); \
  }                                                                                                     \
  BELAY_C_WAITING(name)

#define BELAY_C_SCALAR(name, op, ...)                                                                  \
  BELAY_RAW_SCALAR(name, op, ##__VA_ARGS__)                                                            \
  template <class T, class U>                                                                          \
  BELAY_API void name(T* dst, const U* src, belay::SameAs<U> value, uint32_t count) {                  \
    const belay::Call call(#name);                                                                     \
    belay::elementwise(call, belay::Op::op, belay::counted(count), BELAY_DENSE(dst), BELAY_DENSE(src), \
                       belay::immediate(value), ##__VA_ARGS__);                                        \
  }                                                                                                    \
  BELAY_C_WAITING(name)

// `sources(second)` gives the instruction's second and third sources.
#define BELAY_C_BINARY_OF(name, op, sources)                                                           \
  BELAY_RAW_BINARY_OF(name, op, sources(BELAY_LANES(src1)))                                            \
  template <class T, class U>                                                                          \
  BELAY_API void name(T* dst, const U* src, const U* src1, uint32_t count) {                           \
    const belay::Call call(#name);                                                                     \
    belay::elementwise(call, belay::Op::op, belay::counted(count), BELAY_DENSE(dst), BELAY_DENSE(src), \
                       sources(BELAY_DENSE(src1)));                                                    \
  }                                                                                                    \
  BELAY_C_WAITING(name)
#define BELAY_ALONE(second) second
#define BELAY_PLUS_DESTINATION(second) second, belay::kOldDestination
#define BELAY_TIMES_DESTINATION(second) belay::kOldDestination, second
#define BELAY_C_BINARY(name, op) BELAY_C_BINARY_OF(name, op, BELAY_ALONE)

BELAY_C_UNARY(asc_abs, Abs)
BELAY_C_UNARY(asc_exp, Exp)
BELAY_C_UNARY(asc_log, Log)
BELAY_C_UNARY(asc_not, Not)
BELAY_C_UNARY(asc_rcp, Reciprocal)
BELAY_C_UNARY(asc_relu, Relu)
BELAY_C_UNARY(asc_rsqrt, Rsqrt)
BELAY_C_UNARY(asc_sqrt, Sqrt)

BELAY_C_SCALAR(asc_add_scalar, Add)
BELAY_C_SCALAR(asc_sub_scalar, Sub)
BELAY_C_SCALAR(asc_mul_scalar, Mul)
BELAY_C_SCALAR(asc_max_scalar, Max)
BELAY_C_SCALAR(asc_min_scalar, Min)
BELAY_C_SCALAR(asc_leakyrelu, LeakyRelu)
BELAY_C_SCALAR(asc_shiftleft, ShiftLeft)
BELAY_C_SCALAR(asc_shiftright, ShiftRight)
BELAY_C_SCALAR(asc_shiftright_round, ShiftRightRounded)
BELAY_C_SCALAR(asc_axpy, MulAdd, belay::kOldDestination)

BELAY_C_BINARY(asc_add, Add)
BELAY_C_BINARY(asc_sub, Sub)
BELAY_C_BINARY(asc_mul, Mul)
BELAY_C_BINARY(asc_div, Div)
BELAY_C_BINARY(asc_max, Max)
BELAY_C_BINARY(asc_min, Min)
BELAY_C_BINARY(asc_and, And)
BELAY_C_BINARY(asc_or, Or)
BELAY_C_BINARY(asc_add_relu, AddRelu)
BELAY_C_BINARY(asc_sub_relu, SubRelu)
BELAY_C_BINARY(asc_mul_cast_half2int8, Mul)
BELAY_C_BINARY(asc_mul_cast_half2uint8, Mul)
BELAY_C_BINARY_OF(asc_fma, MulAdd, BELAY_PLUS_DESTINATION)
BELAY_C_BINARY_OF(asc_mul_add, MulAdd, BELAY_TIMES_DESTINATION)
BELAY_C_BINARY_OF(asc_mul_add_relu, MulAddRelu, BELAY_TIMES_DESTINATION)

template <class T>
BELAY_API void asc_duplicate(T* dst, belay::SameAs<T> src, uint32_t count) {
  const belay::Call call("asc_duplicate");
  belay::duplicate(call, belay::counted(count), BELAY_DENSE(dst), belay::immediate(src));
}
template <class T>
BELAY_API void asc_duplicate(T* dst, belay::SameAs<T> src, uint8_t repeat, uint16_t dst_block,
                             uint16_t dst_repeat) {
  const belay::Call call("asc_duplicate");
  belay::duplicate(call, belay::under_register(repeat), BELAY_LANES(dst), belay::immediate(src));
}
BELAY_C_WAITING(asc_duplicate)

#define BELAY_C_CAST(name, To, From, mode)                                                   \
  BELAY_RAW_CAST(name, To, From, mode)                                                       \
  template <class = void>                                                                    \
  BELAY_API void name(To* dst, const From* src, uint32_t count) {                            \
    const belay::Call call(#name);                                                           \
    belay::cast(call, static_cast<uint8_t>(AscendC::RoundMode::mode), belay::counted(count), \
                BELAY_DENSE(dst), BELAY_DENSE(src));                                         \
  }                                                                                          \
  BELAY_C_WAITING(name)
#define BELAY_C_ROUNDED_CASTS(name, To, From)    \
  BELAY_C_CAST(name##_rn, To, From, CAST_RINT)   \
  BELAY_C_CAST(name##_rna, To, From, CAST_ROUND) \
  BELAY_C_CAST(name##_rd, To, From, CAST_FLOOR)  \
  BELAY_C_CAST(name##_ru, To, From, CAST_CEIL)   \
  BELAY_C_CAST(name##_rz, To, From, CAST_TRUNC)
#define BELAY_C_ALL_CASTS(name, To, From) \
  BELAY_C_CAST(name, To, From, CAST_NONE) BELAY_C_ROUNDED_CASTS(name, To, From)

BELAY_C_CAST(asc_int42half, half, int4b_t, CAST_NONE)
BELAY_C_CAST(asc_int82half, half, int8_t, CAST_NONE)
BELAY_C_CAST(asc_uint82half, half, uint8_t, CAST_NONE)
BELAY_C_CAST(asc_int162float, float, int16_t, CAST_NONE)
BELAY_C_CAST(asc_int322int16, int16_t, int32_t, CAST_NONE)
BELAY_C_CAST(asc_int322int64, int64_t, int32_t, CAST_NONE)
BELAY_C_CAST(asc_deq_int322half, half, int32_t, CAST_NONE)
BELAY_C_CAST(asc_int642int32, int32_t, int64_t, CAST_NONE)
BELAY_C_CAST(asc_half2float, float, half, CAST_NONE)
BELAY_C_CAST(asc_bfloat162float, float, bfloat16_t, CAST_NONE)
BELAY_C_CAST(asc_float2half_ro, half, float, CAST_ODD)
BELAY_C_ALL_CASTS(asc_int162half, half, int16_t)
BELAY_C_ALL_CASTS(asc_int322float, float, int32_t)
BELAY_C_ALL_CASTS(asc_half2int4, int4b_t, half)
BELAY_C_ALL_CASTS(asc_half2int8, int8_t, half)
BELAY_C_ALL_CASTS(asc_half2uint8, uint8_t, half)
BELAY_C_ALL_CASTS(asc_float2half, half, float)
BELAY_C_ROUNDED_CASTS(asc_int642float, float, int64_t)
BELAY_C_ROUNDED_CASTS(asc_half2int16, int16_t, half)
BELAY_C_ROUNDED_CASTS(asc_half2int32, int32_t, half)
BELAY_C_ROUNDED_CASTS(asc_bfloat162int32, int32_t, bfloat16_t)
BELAY_C_ROUNDED_CASTS(asc_float2int16, int16_t, float)
BELAY_C_ROUNDED_CASTS(asc_float2int32, int32_t, float)
BELAY_C_ROUNDED_CASTS(asc_float2int64, int64_t, float)
BELAY_C_ROUNDED_CASTS(asc_float2bfloat16, bfloat16_t, float)
BELAY_C_ROUNDED_CASTS(asc_float2float, float, float)

// Without a destination the result goes to the compare register.
#define BELAY_C_COMPARISON(suffix)                     \
  template <class... Args>                             \
  BELAY_API void asc_##suffix(Args... args) {          \
    const belay::CompositeCall call("asc_" #suffix);   \
    if constexpr (sizeof...(args) == 9) {              \
      vcmp_##suffix(args...);                          \
    } else {                                           \
      vcmpv_##suffix(args...);                         \
    }                                                  \
  }                                                    \
  BELAY_C_NAME(asc_##suffix##_scalar, vcmpvs_##suffix) \
  BELAY_C_WAITING(asc_##suffix)                        \
  BELAY_C_WAITING(asc_##suffix##_scalar)
BELAY_C_COMPARISON(lt)
BELAY_C_COMPARISON(gt)
BELAY_C_COMPARISON(eq)
BELAY_C_COMPARISON(le)
BELAY_C_COMPARISON(ge)
BELAY_C_COMPARISON(ne)

template <class T>
BELAY_API void asc_select(T* dst, const T* src, const T* src1, uint32_t count) {
  const belay::Call call("asc_select");
  belay::select(call, belay::SelectMode::SameBitsEachRepeat, belay::counted(count), BELAY_DENSE(dst), nullptr,
                BELAY_DENSE(src), BELAY_DENSE(src1));
}
template <class T>
BELAY_API void asc_select(T* dst, const T* src, const T* src1, uint8_t repeat, BELAY_THREE_STRIDES) {
  const belay::CompositeCall call("asc_select");
  vsel(dst, src, src1, repeat, dst_block, src_block, src1_block, dst_repeat, src_repeat, src1_repeat);
}
BELAY_C_WAITING(asc_select)

#define BELAY_C_REDUCTION(name, reduction, group, output)                                                    \
  template <class T>                                                                                         \
  BELAY_API void name(T* dst, const T* src, belay::Coverage coverage, uint16_t dst_repeat,                   \
                      uint16_t src_block, uint16_t src_repeat) {                                             \
    using namespace belay;                                                                                   \
    BELAY_C_TRANSFER(name, UB, UB);                                                                          \
    reduce_each_group(call,                                                                                  \
                      {Reduction::reduction, ReducedGroup::group, ReducedOutput::output, element_type_of<T>, \
                       element_type_of<T>, dst_repeat, src_block, src_repeat},                               \
                      to, from, coverage);                                                                   \
  }                                                                                                          \
  template <class T>                                                                                         \
  BELAY_API void name(T* dst, const T* src, uint8_t repeat, uint16_t dst_repeat, uint16_t src_block,         \
                      uint16_t src_repeat) {                                                                 \
    name(dst, src, belay::under_register(repeat), dst_repeat, src_block, src_repeat);                        \
  }                                                                                                          \
  template <class T>                                                                                         \
  BELAY_API void name(T* dst, const T* src, uint32_t count) {                                                \
    name(dst, src, belay::counted(count), 1, 1, 8);                                                          \
  }                                                                                                          \
  BELAY_C_WAITING(name)
#define BELAY_C_EXTREMES(name, reduction)                                                      \
  BELAY_C_REDUCTION(asc_datablock_reduce_##name, reduction, Block, Value)                      \
  BELAY_C_REDUCTION(asc_repeat_reduce_##name##_value_index, reduction, Repeat, ValueThenIndex) \
  BELAY_C_REDUCTION(asc_repeat_reduce_##name##_index_value, reduction, Repeat, IndexThenValue) \
  BELAY_C_REDUCTION(asc_repeat_reduce_##name##_only_value, reduction, Repeat, Value)           \
  BELAY_C_REDUCTION(asc_repeat_reduce_##name##_only_index, reduction, Repeat, Index)
BELAY_C_REDUCTION(asc_pair_reduce_sum, Sum, Pair, Value)
BELAY_C_REDUCTION(asc_datablock_reduce_sum, Sum, Block, Value)
BELAY_C_REDUCTION(asc_repeat_reduce_sum, Sum, Repeat, Value)
BELAY_C_EXTREMES(max, Max)
BELAY_C_EXTREMES(min, Min)

template <class T>
BELAY_API void asc_brcb(T* dst, const T* src, uint16_t dst_block, uint16_t dst_repeat, uint8_t repeat) {
  BELAY_C_TRANSFER(asc_brcb, UB, UB);
  belay::broadcast_to_blocks(call, sizeof(T), to, {dst_block, dst_repeat}, from, repeat);
}
BELAY_C_WAITING(asc_brcb)

template <class T>
BELAY_API void asc_gather(T* dst, const T* src, const uint32_t* src_offset, uint32_t count) {
  BELAY_C_TRANSFER(asc_gather, UB, UB);
  belay::gather_elements(call, sizeof(T), to, 8, from, {BELAY_DENSE(src_offset).region},
                         belay::counted(count));
}
template <class T>
BELAY_API void asc_gather(T* dst, const T* src, const uint32_t* src_offset, uint16_t dst_repeat,
                          uint8_t repeat) {
  BELAY_C_TRANSFER(asc_gather, UB, UB);
  belay::gather_elements(call, sizeof(T), to, dst_repeat, from, {BELAY_DENSE(src_offset).region},
                         belay::under_register(repeat));
}
BELAY_C_WAITING(asc_gather)

template <class T>
BELAY_API void asc_gather_datablock(T* dst, const T* src, const uint32_t* src_offset, uint16_t dst_repeat,
                                    uint8_t dst_block, uint8_t repeat) {
  BELAY_C_TRANSFER(asc_gather_datablock, UB, UB);
  belay::gather_blocks(call, to, {dst_block, dst_repeat}, from, {BELAY_DENSE(src_offset).region}, repeat);
}
BELAY_C_WAITING(asc_gather_datablock)

template <class T>
BELAY_API void asc_copy(T* dst, const T* src, uint32_t count) {
  BELAY_C_TRANSFER(asc_copy, UB, UB);
  belay::copy_repeats(call, 8 * sizeof(T), to, {}, from, {}, belay::counted(count));
}
template <class T>
BELAY_API void asc_copy(T* dst, const T* src, uint8_t repeat, BELAY_TWO_STRIDES) {
  BELAY_C_TRANSFER(asc_copy, UB, UB);
  belay::copy_repeats(call, 8 * sizeof(T), to, {dst_block, dst_repeat}, from, {src_block, src_repeat},
                      belay::under_register(repeat));
}
BELAY_C_WAITING(asc_copy)

#endif
