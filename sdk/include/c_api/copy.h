// The C API's copies to and from UB.
#pragma once

#include "belay/instructions/transfer_settings.h"
#include "c_api/system.h"

namespace belay {

BELAY_API Region region_in(const Call& call, Space space, const volatile void* pointer) {
  return space == Space::Global ? global_region(pointer) : local_region(call, space, pointer);
}

}  // namespace belay

// Starts a function of `dst` and `src`, and makes them the regions `to` and `from`.
#define BELAY_C_TRANSFER(name, dst_space, src_space)                             \
  const belay::Call call(#name);                                                 \
  const belay::Region to = belay::region_in(call, belay::Space::dst_space, dst); \
  const belay::Region from = belay::region_in(call, belay::Space::src_space, src)

#define BELAY_C_COPY_BY_SIZE(name, dst_space, src_space)           \
  BELAY_API void name(void* dst, const void* src, uint32_t size) { \
    BELAY_C_TRANSFER(name, dst_space, src_space);                  \
    belay::copy_elements(call, to, from, size);                    \
  }
#define BELAY_C_COPY_BY_BLOCKS(name, dst_space, src_space)                                                \
  BELAY_C_COPY_BY_SIZE(name, dst_space, src_space)                                                        \
  BELAY_API void name(void* dst, const void* src, uint16_t n_burst, uint16_t len_burst, uint16_t src_gap, \
                      uint16_t dst_gap) {                                                                 \
    BELAY_C_TRANSFER(name, dst_space, src_space);                                                         \
    belay::copy_blocks(call, to, from, {n_burst, len_burst, src_gap, dst_gap});                           \
  }                                                                                                       \
  BELAY_C_WAITING(name)

BELAY_C_COPY_BY_BLOCKS(asc_copy_ub2ub, UB, UB)

template <class T>
BELAY_API void asc_copy_gm2ub_align(T* dst, const T* src, uint32_t size) {
  BELAY_C_TRANSFER(asc_copy_gm2ub_align, UB, Global);
  belay::copy_bytes(call, to, from, {1, size, 0, 0}, {sizeof(T)});
}
template <class T>
BELAY_API void asc_copy_ub2gm_align(T* dst, const T* src, uint32_t size) {
  BELAY_C_TRANSFER(asc_copy_ub2gm_align, Global, UB);
  belay::copy_bytes(call, to, from, {1, size, 0, 0}, {sizeof(T)});
}

template <class T>
BELAY_API void asc_set_copy_pad_val(T pad_value) {
  belay::set_pad_value("asc_set_copy_pad_val", belay::raw_bits(pad_value));
}

#if __NPU_ARCH__ == 2201

BELAY_C_COPY_BY_BLOCKS(asc_copy_gm2ub, UB, Global)
BELAY_C_COPY_BY_BLOCKS(asc_copy_ub2gm, Global, UB)

#define BELAY_C_PADDED_COPY(name, dst_space, src_space)                                                     \
  template <class T>                                                                                        \
  BELAY_API void name(T* dst, const T* src, uint16_t n_burst, uint32_t len_burst, uint8_t left_padding_num, \
                      uint8_t right_padding_num, uint32_t src_gap, uint32_t dst_gap) {                      \
    BELAY_C_TRANSFER(name, dst_space, src_space);                                                           \
    belay::copy_bytes(call, to, from, {n_burst, len_burst, src_gap, dst_gap},                               \
                      {sizeof(T), false, false, left_padding_num, right_padding_num});                      \
  }
BELAY_C_PADDED_COPY(asc_copy_gm2ub_align, UB, Global)
BELAY_C_PADDED_COPY(asc_copy_ub2gm_align, Global, UB)

#else

enum class asc_load_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_KEEP = 4,
  NOTALLOC_CLEAN,
  NOTALLOC_DROP
};
enum class asc_store_l2_cache_mode : uint8_t {
  NORMAL_FIRST_VICTIM,
  NORMAL_LAST_VICTIM,
  NORMAL_PERSISTENT,
  NOTALLOC_CLEAN = 4
};

BELAY_C_COPY_BY_BLOCKS(asc_copy_ub2l1, L1, UB)
BELAY_C_COPY_BY_SIZE(asc_copy_gm2ub, UB, Global)
BELAY_C_COPY_BY_SIZE(asc_copy_ub2gm, Global, UB)

BELAY_API void asc_copy_gm2ub(void* dst, const void* src, uint16_t n_burst, uint32_t len_burst,
                              uint64_t src_stride, uint32_t dst_stride) {
  BELAY_C_TRANSFER(asc_copy_gm2ub, UB, Global);
  belay::copy_pitched(call, to, from, n_burst, len_burst, dst_stride, src_stride, {1});
}
BELAY_API void asc_copy_ub2gm(void* dst, const void* src, uint16_t n_burst, uint32_t len_burst,
                              uint64_t dst_stride, uint32_t src_stride) {
  BELAY_C_TRANSFER(asc_copy_ub2gm, Global, UB);
  belay::copy_pitched(call, to, from, n_burst, len_burst, dst_stride, src_stride, {1});
}
BELAY_C_WAITING(asc_copy_gm2ub)
BELAY_C_WAITING(asc_copy_ub2gm)

template <class T, class CacheMode>
BELAY_API void asc_copy_gm2ub_align(T* dst, const T* src, uint16_t n_burst, uint32_t len_burst,
                                    uint8_t left_padding_num, uint8_t right_padding_num,
                                    bool /*enable_constant_pad*/, CacheMode, uint64_t src_stride,
                                    uint32_t dst_stride) {
  BELAY_C_TRANSFER(asc_copy_gm2ub_align, UB, Global);
  belay::copy_pitched(call, to, from, n_burst, len_burst, dst_stride, src_stride,
                      {sizeof(T), false, false, left_padding_num, right_padding_num});
}
template <class T, class CacheMode>
BELAY_API void asc_copy_ub2gm_align(T* dst, const T* src, uint16_t n_burst, uint32_t len_burst, CacheMode,
                                    uint64_t dst_stride, uint32_t src_stride) {
  BELAY_C_TRANSFER(asc_copy_ub2gm_align, Global, UB);
  belay::copy_pitched(call, to, from, n_burst, len_burst, dst_stride, src_stride, {sizeof(T)});
}

BELAY_C_NAME(asc_set_gm2ub_pad, asc_set_copy_pad_val)

#define BELAY_C_LOOP_SETTER(name, direction, destination, first, second) \
  BELAY_API void name(uint64_t first_value, uint64_t second_value) {     \
    const belay::Call call(#name);                                       \
    belay::CopyLoops& loops = belay::transfer_settings(call).direction;  \
    loops.first = first_value;                                           \
    loops.second = second_value;                                         \
    belay::set_copy_loops(call, belay::Space::destination, loops);       \
  }
#define BELAY_C_LOOP_SETTERS(name, ...)                                                \
  BELAY_C_LOOP_SETTER(name##_size, __VA_ARGS__, inner.count, outer.count)              \
  BELAY_C_LOOP_SETTER(name##1_stride, __VA_ARGS__, inner.src_stride, inner.dst_stride) \
  BELAY_C_LOOP_SETTER(name##2_stride, __VA_ARGS__, outer.src_stride, outer.dst_stride)
BELAY_C_LOOP_SETTERS(asc_set_gm2ub_loop, loads, UB)
BELAY_C_LOOP_SETTERS(asc_set_ub2gm_loop, stores, Global)

#define BELAY_C_DIMENSION_SETTER(index)                                                        \
  BELAY_API void asc_set_ndim_loop##index##_stride(uint64_t dst_stride, uint64_t src_stride) { \
    belay::CopyDimension& dimension =                                                          \
        belay::transfer_settings("asc_set_ndim_loop_stride").dimensions[index];                \
    dimension.dst_stride = dst_stride;                                                         \
    dimension.src_stride = src_stride;                                                         \
  }
BELAY_C_DIMENSION_SETTER(0)
BELAY_C_DIMENSION_SETTER(1)
BELAY_C_DIMENSION_SETTER(2)
BELAY_C_DIMENSION_SETTER(3)
BELAY_C_DIMENSION_SETTER(4)

union asc_ndim_pad_count_config {
  uint64_t config = 0;
  struct {
    uint8_t loop1_lp_count, loop1_rp_count, loop2_lp_count, loop2_rp_count;
    uint8_t loop3_lp_count, loop3_rp_count, loop4_lp_count, loop4_rp_count;
  };
};
BELAY_API void asc_set_ndim_pad_count(const asc_ndim_pad_count_config& config) {
  auto& dimensions = belay::transfer_settings("asc_set_ndim_pad_count").dimensions;
  for (unsigned i = 1; i < belay::TransferSettings::kDimensions; ++i) {
    dimensions[i].left = config.config >> (16 * i - 16) & 0xFF;
    dimensions[i].right = config.config >> (16 * i - 8) & 0xFF;
  }
}
template <class T>
BELAY_API void asc_set_ndim_pad_value(T pad_value) {
  belay::transfer_settings("asc_set_ndim_pad_value").dimension_padding = belay::raw_bits(pad_value);
}

template <class T, class CacheMode>
BELAY_API void asc_ndim_copy_gm2ub(T* dst, const T* src, uint32_t size0, uint32_t size1, uint32_t size2,
                                   uint32_t size3, uint32_t size4, uint8_t left0, uint8_t right0,
                                   bool pads_with_constant, CacheMode) {
  BELAY_C_TRANSFER(asc_ndim_copy_gm2ub, UB, Global);
  belay::TransferSettings settings = belay::transfer_settings(call);
  belay::CopyDimension* dimension = settings.dimensions;
  dimension->left = left0;
  dimension->right = right0;
  for (const uint32_t size : {size0, size1, size2, size3, size4}) dimension++->size = size;
  belay::copy_dimensions(call, to, from, sizeof(T), settings.dimensions, settings.kDimensions,
                         pads_with_constant ? &settings.dimension_padding : nullptr);
}
BELAY_C_WAITING(asc_ndim_copy_gm2ub)

#endif

BELAY_C_WAITING(asc_copy_gm2ub_align)
BELAY_C_WAITING(asc_copy_ub2gm_align)

#define BELAY_C_ATOMIC_MODE(name, operation, type)                         \
  BELAY_API void name() {                                                  \
    belay::set_atomic_type(#name, belay::ElementType::type);               \
    belay::set_atomic_operation(#name, belay::AtomicOperation::operation); \
  }
#define BELAY_C_ATOMIC_MODES(name, operation)         \
  BELAY_C_ATOMIC_MODE(name##_int8, operation, I8)     \
  BELAY_C_ATOMIC_MODE(name##_int16, operation, I16)   \
  BELAY_C_ATOMIC_MODE(name##_int, operation, I32)     \
  BELAY_C_ATOMIC_MODE(name##_float16, operation, F16) \
  BELAY_C_ATOMIC_MODE(name##_bfloat, operation, BF16) \
  BELAY_C_ATOMIC_MODE(name##_float, operation, F32)
BELAY_C_ATOMIC_MODES(asc_set_atomic_add, Add)
BELAY_C_ATOMIC_MODES(asc_set_atomic_max, Max)
BELAY_C_ATOMIC_MODES(asc_set_atomic_min, Min)
BELAY_API void asc_set_atomic_none() {
  belay::set_atomic_operation("asc_set_atomic_none", belay::AtomicOperation::None);
}
