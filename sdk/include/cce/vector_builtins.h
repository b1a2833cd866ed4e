// The A2's elementwise instructions as the compiler offers them: on raw pointers, under the mask register.
#pragma once

#include "basic_api/vector_arguments.h"

BELAY_API void set_deqscale(half scale) { belay::set_dequant_scale("set_deqscale", belay::raw_bits(scale)); }
template <class Bits, class = std::enable_if_t<std::is_integral_v<Bits>>>
BELAY_API void set_deqscale(Bits bits) {
  belay::set_dequant_scale("set_deqscale", bits);
}

#if __NPU_ARCH__ == 2201

namespace belay {

template <class T>
BELAY_API VectorArgument lanes_at(const Call& call, const T* pointer, uint16_t block_stride,
                                  uint16_t repeat_stride) {
  return lanes_of(element_type_of<T>, local_region(call, Space::UB, pointer), {block_stride, repeat_stride});
}

BELAY_API Coverage under_register(uint8_t repeat) { return repeated<false>(0, repeat); }

template <class T>
using SameAs = std::enable_if_t<true, T>;

}  // namespace belay

// Each form's strides are those of its operands' blocks, and then those of their repeats.
#define BELAY_TWO_STRIDES uint16_t dst_block, uint16_t src_block, uint16_t dst_repeat, uint16_t src_repeat
#define BELAY_THREE_STRIDES                                                                         \
  uint8_t dst_block, uint8_t src_block, uint8_t src1_block, uint8_t dst_repeat, uint8_t src_repeat, \
      uint8_t src1_repeat
#define BELAY_LANES(name) belay::lanes_at(call, name, name##_block, name##_repeat)

#define BELAY_RAW_UNARY(name, op)                                                            \
  template <class T>                                                                         \
  BELAY_API void name(T* dst, const T* src, uint8_t repeat, BELAY_TWO_STRIDES) {             \
    const belay::Call call(#name);                                                           \
    belay::elementwise(call, belay::Op::op, belay::under_register(repeat), BELAY_LANES(dst), \
                       BELAY_LANES(src));                                                    \
  }

#define BELAY_RAW_SCALAR(name, op, ...)                                                                  \
  template <class T, class U>                                                                            \
  BELAY_API void name(T* dst, const U* src, belay::SameAs<U> value, uint8_t repeat, BELAY_TWO_STRIDES) { \
    const belay::Call call(#name);                                                                       \
    belay::elementwise(call, belay::Op::op, belay::under_register(repeat), BELAY_LANES(dst),             \
                       BELAY_LANES(src), belay::immediate(value), ##__VA_ARGS__);                        \
  }

// The further arguments are the second and third sources.
#define BELAY_RAW_BINARY_OF(name, op, ...)                                                        \
  template <class T, class U>                                                                     \
  BELAY_API void name(T* dst, const U* src, const U* src1, uint8_t repeat, BELAY_THREE_STRIDES) { \
    const belay::Call call(#name);                                                                \
    belay::elementwise(call, belay::Op::op, belay::under_register(repeat), BELAY_LANES(dst),      \
                       BELAY_LANES(src), __VA_ARGS__);                                            \
  }
#define BELAY_RAW_BINARY(name, op) BELAY_RAW_BINARY_OF(name, op, BELAY_LANES(src1))

BELAY_RAW_UNARY(vabs, Abs)
BELAY_RAW_UNARY(vexp, Exp)
BELAY_RAW_UNARY(vln, Log)
BELAY_RAW_UNARY(vnot, Not)
BELAY_RAW_UNARY(vrec, Reciprocal)
BELAY_RAW_UNARY(vrelu, Relu)
BELAY_RAW_UNARY(vrsqrt, Rsqrt)
BELAY_RAW_UNARY(vsqrt, Sqrt)

BELAY_RAW_SCALAR(vadds, Add)
BELAY_RAW_SCALAR(vmuls, Mul)
BELAY_RAW_SCALAR(vmaxs, Max)
BELAY_RAW_SCALAR(vmins, Min)
BELAY_RAW_SCALAR(vlrelu, LeakyRelu)
BELAY_RAW_SCALAR(vshl, ShiftLeft)
BELAY_RAW_SCALAR(vshr, ShiftRight)
BELAY_RAW_SCALAR(vaxpy, MulAdd, belay::kOldDestination)

BELAY_RAW_BINARY(vadd, Add)
BELAY_RAW_BINARY(vsub, Sub)
BELAY_RAW_BINARY(vmul, Mul)
BELAY_RAW_BINARY(vdiv, Div)
BELAY_RAW_BINARY(vmax, Max)
BELAY_RAW_BINARY(vmin, Min)
BELAY_RAW_BINARY(vand, And)
BELAY_RAW_BINARY(vor, Or)
BELAY_RAW_BINARY(vaddrelu, AddRelu)
BELAY_RAW_BINARY(vsubrelu, SubRelu)
BELAY_RAW_BINARY_OF(vmla, MulAdd, BELAY_LANES(src1), belay::kOldDestination)
BELAY_RAW_BINARY_OF(vmadd, MulAdd, belay::kOldDestination, BELAY_LANES(src1))
BELAY_RAW_BINARY_OF(vmaddrelu, MulAddRelu, belay::kOldDestination, BELAY_LANES(src1))

template <class T>
BELAY_API void vshr(T* dst, const T* src, belay::SameAs<T> value, uint8_t repeat, BELAY_TWO_STRIDES,
                    bool rounds) {
  const belay::Call call("vshr");
  belay::elementwise(
      call, rounds && std::is_signed_v<T> ? belay::Op::ShiftRightRounded : belay::Op::ShiftRight,
      belay::under_register(repeat), BELAY_LANES(dst), BELAY_LANES(src), belay::immediate(value));
}

template <class T>
BELAY_API void vector_dup(T* dst, belay::SameAs<T> value, uint8_t repeat, uint16_t dst_block, uint16_t,
                          uint16_t dst_repeat, uint16_t) {
  const belay::Call call("vector_dup");
  belay::duplicate(call, belay::under_register(repeat), BELAY_LANES(dst), belay::immediate(value));
}

// Pointer is what the program passes for a tensor of To or From: the 4-bit integer has no pointer of its own.
#define BELAY_RAW_CAST_AT(name, To, From, ToPointer, FromPointer, mode)                              \
  template <class = void>                                                                            \
  BELAY_API void name(ToPointer* to, const FromPointer* from, uint8_t repeat, BELAY_TWO_STRIDES) {   \
    const belay::Call call(#name);                                                                   \
    const auto dst = static_cast<const To*>(to);                                                     \
    const auto src = static_cast<const From*>(from);                                                 \
    belay::cast(call, static_cast<uint8_t>(AscendC::RoundMode::mode), belay::under_register(repeat), \
                BELAY_LANES(dst), BELAY_LANES(src));                                                 \
  }
#define BELAY_RAW_CAST(name, To, From, mode) BELAY_RAW_CAST_AT(name, To, From, To, From, mode)

// A last letter names the rounding.
#define BELAY_RAW_ROUNDED_CASTS_AT(name, To, From, ToPointer)       \
  BELAY_RAW_CAST_AT(name##r, To, From, ToPointer, From, CAST_RINT)  \
  BELAY_RAW_CAST_AT(name##f, To, From, ToPointer, From, CAST_FLOOR) \
  BELAY_RAW_CAST_AT(name##c, To, From, ToPointer, From, CAST_CEIL)  \
  BELAY_RAW_CAST_AT(name##a, To, From, ToPointer, From, CAST_ROUND) \
  BELAY_RAW_CAST_AT(name##z, To, From, ToPointer, From, CAST_TRUNC)
#define BELAY_RAW_ROUNDED_CASTS(name, To, From) BELAY_RAW_ROUNDED_CASTS_AT(name, To, From, To)

BELAY_RAW_CAST_AT(vconv_s42f16, half, int4b_t, half, void, CAST_NONE)
BELAY_RAW_CAST_AT(vconv_f162s4, int4b_t, half, void, half, CAST_NONE)
BELAY_RAW_CAST(vconv_s82f16, half, int8_t, CAST_NONE)
BELAY_RAW_CAST(vconv_u82f16, half, uint8_t, CAST_NONE)
BELAY_RAW_CAST(vconv_s162f16, half, int16_t, CAST_NONE)
BELAY_RAW_CAST(vconv_s162f32, float, int16_t, CAST_NONE)
BELAY_RAW_CAST(vconv_s322s16, int16_t, int32_t, CAST_NONE)
BELAY_RAW_CAST(vconv_s322s64, int64_t, int32_t, CAST_NONE)
BELAY_RAW_CAST(vconv_s322f32, float, int32_t, CAST_NONE)
BELAY_RAW_CAST(vconv_deq, half, int32_t, CAST_NONE)
BELAY_RAW_CAST(vconv_s642s32, int32_t, int64_t, CAST_NONE)
BELAY_RAW_CAST(vconv_f162s8, int8_t, half, CAST_NONE)
BELAY_RAW_CAST(vconv_f162u8, uint8_t, half, CAST_NONE)
BELAY_RAW_CAST(vconv_f162f32, float, half, CAST_NONE)
BELAY_RAW_CAST(vconv_bf162f32, float, bfloat16_t, CAST_NONE)
BELAY_RAW_CAST(vconv_f322f16, half, float, CAST_NONE)
BELAY_RAW_CAST(vconv_f322f16o, half, float, CAST_ODD)

BELAY_RAW_ROUNDED_CASTS_AT(vconv_f162s4, int4b_t, half, void)
BELAY_RAW_ROUNDED_CASTS(vconv_s162f16, half, int16_t)
BELAY_RAW_ROUNDED_CASTS(vconv_s322f32, float, int32_t)
BELAY_RAW_ROUNDED_CASTS(vconv_s642f32, float, int64_t)
BELAY_RAW_ROUNDED_CASTS(vconv_f162s8, int8_t, half)
BELAY_RAW_ROUNDED_CASTS(vconv_f162u8, uint8_t, half)
BELAY_RAW_ROUNDED_CASTS(vconv_f162s16, int16_t, half)
BELAY_RAW_ROUNDED_CASTS(vconv_f162s32, int32_t, half)
BELAY_RAW_ROUNDED_CASTS(vconv_bf162s32, int32_t, bfloat16_t)
BELAY_RAW_ROUNDED_CASTS(vconv_f322s16, int16_t, float)
BELAY_RAW_ROUNDED_CASTS(vconv_f322s32, int32_t, float)
BELAY_RAW_ROUNDED_CASTS(vconv_f322s64, int64_t, float)
BELAY_RAW_ROUNDED_CASTS(vconv_f322f16, half, float)
BELAY_RAW_ROUNDED_CASTS(vconv_f322bf16, bfloat16_t, float)
BELAY_RAW_ROUNDED_CASTS(vconv_f322f32, float, float)

// vcmp_ writes the compare register, vcmpv_ writes memory, and vcmpvs_ compares with a scalar.
#define BELAY_RAW_COMPARISONS(suffix, comparison)                                                    \
  template <class T>                                                                                 \
  BELAY_API void vcmp_##suffix(const T* src, const T* src1, uint8_t repeat, BELAY_THREE_STRIDES) {   \
    const belay::Call call("vcmp_" #suffix);                                                         \
    belay::compare(call, belay::Comparison::comparison, belay::under_register(repeat), nullptr,      \
                   BELAY_LANES(src), BELAY_LANES(src1));                                             \
  }                                                                                                  \
  template <class T>                                                                                 \
  BELAY_API void vcmpv_##suffix(uint8_t* dst, const T* src, const T* src1, uint8_t repeat,           \
                                BELAY_THREE_STRIDES) {                                               \
    const belay::Call call("vcmpv_" #suffix);                                                        \
    const belay::Region bits = BELAY_LANES(dst).region;                                              \
    belay::compare(call, belay::Comparison::comparison, belay::under_register(repeat), &bits,        \
                   BELAY_LANES(src), BELAY_LANES(src1));                                             \
  }                                                                                                  \
  template <class T>                                                                                 \
  BELAY_API void vcmpvs_##suffix(uint8_t* dst, const T* src, belay::SameAs<T> value, uint8_t repeat, \
                                 BELAY_TWO_STRIDES) {                                                \
    const belay::Call call("vcmpvs_" #suffix);                                                       \
    const belay::Region bits = BELAY_LANES(dst).region;                                              \
    belay::compare(call, belay::Comparison::comparison, belay::under_register(repeat), &bits,        \
                   BELAY_LANES(src), belay::immediate(value));                                       \
  }

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
BELAY_RAW_COMPARISONS(lt, Less)
BELAY_RAW_COMPARISONS(gt, Greater)
BELAY_RAW_COMPARISONS(eq, Equal)
BELAY_RAW_COMPARISONS(le, LessEqual)
BELAY_RAW_COMPARISONS(ge, GreaterEqual)
BELAY_RAW_COMPARISONS(ne, NotEqual)
#pragma GCC diagnostic pop

// `mode` is a SELMODE. With a scalar, which is in the compare register, `second` holds the bits.
template <class T>
BELAY_API void vsel(T* dst, const T* src, const void* second, uint8_t repeat, BELAY_THREE_STRIDES,
                    uint8_t mode = 0) {
  const belay::Call call("vsel");
  const auto src1 = static_cast<const T*>(second);
  const belay::VectorArgument other = BELAY_LANES(src1);
  const bool has_scalar = belay::SelectMode{mode} == belay::SelectMode::TensorAndScalar;
  belay::select(call, belay::SelectMode{mode}, belay::under_register(repeat), BELAY_LANES(dst),
                has_scalar ? &other.region : nullptr, BELAY_LANES(src),
                has_scalar ? belay::kNoArgument : other);
}

BELAY_API void set_cmpmask(const void* src) {
  const belay::Call call("set_cmpmask");
  belay::load_compare_register(call, belay::local_region(call, belay::Space::UB, src));
}

BELAY_API void get_cmpmask(void* dst) {
  const belay::Call call("get_cmpmask");
  belay::store_compare_register(call, belay::local_region(call, belay::Space::UB, dst));
}

#endif
