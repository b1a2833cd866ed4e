// The compiler's built-in functions for the instructions that move data or look across lanes. They take raw
// pointers, and the vector ones work under the mask that is in the register.
#pragma once

#include "basic_api/atomic.h"
#include "basic_api/scalar.h"
#include "belay/instructions/permute.h"
#include "belay/instructions/reduce.h"

namespace belay {

BELAY_API Region raw_region(const Call& call, Space space, const volatile void* pointer) {
  return space == Space::Global ? global_region(pointer) : local_region(call, space, pointer);
}

BELAY_API Region raw_ub(const Call& call, const volatile void* pointer) {
  return local_region(call, Space::UB, pointer);
}

}  // namespace belay

#define BELAY_BLOCK_COPY(name, to, from)                                                                     \
  BELAY_API void name(volatile void* dst, const volatile void* src, uint8_t /*sid*/, uint16_t count,         \
                      uint16_t length, uint16_t src_gap, uint16_t dst_gap) {                                 \
    const belay::Call call(#name);                                                                           \
    belay::copy_blocks(call, belay::raw_region(call, belay::Space::to, dst),                                 \
                       belay::raw_region(call, belay::Space::from, src), {count, length, src_gap, dst_gap}); \
  }
BELAY_BLOCK_COPY(copy_gm_to_ubuf, UB, Global)
BELAY_BLOCK_COPY(copy_ubuf_to_gm, Global, UB)
BELAY_BLOCK_COPY(copy_ubuf_to_ubuf, UB, UB)
#undef BELAY_BLOCK_COPY

#define BELAY_BYTE_COPY(name, to, from, bits)                                                              \
  BELAY_API void name(volatile void* dst, const volatile void* src, uint8_t /*sid*/, uint16_t count,       \
                      uint32_t length, uint8_t left, uint8_t right, uint32_t src_gap, uint32_t dst_gap) {  \
    const belay::Call call(#name);                                                                         \
    belay::copy_bytes(call, belay::raw_region(call, belay::Space::to, dst),                                \
                      belay::raw_region(call, belay::Space::from, src), {count, length, src_gap, dst_gap}, \
                      {bits / 8, false, false, left, right});                                              \
  }
BELAY_BYTE_COPY(copy_gm_to_ubuf_align_b8, UB, Global, 8)
BELAY_BYTE_COPY(copy_gm_to_ubuf_align_b16, UB, Global, 16)
BELAY_BYTE_COPY(copy_gm_to_ubuf_align_b32, UB, Global, 32)
BELAY_BYTE_COPY(copy_ubuf_to_gm_align_b8, Global, UB, 8)
BELAY_BYTE_COPY(copy_ubuf_to_gm_align_b16, Global, UB, 16)
BELAY_BYTE_COPY(copy_ubuf_to_gm_align_b32, Global, UB, 32)
#undef BELAY_BYTE_COPY

BELAY_API void set_mov_pad_val(uint64_t bits) { belay::set_pad_value("set_mov_pad_val", bits); }

// How generated code reads its tiling onto the stack.
inline void copy_data_align64(void* dst, const void* src, uint64_t bytes) {
  __builtin_memcpy(dst, src, bytes);
}

template <class T>
BELAY_API T ld_dev(T* address, int16_t offset) {
  return AscendC::ReadGmByPassDCache(reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(address) + offset));
}

template <class T, class Value>
BELAY_API void st_dev(Value value, T* address, int16_t offset) {
  AscendC::WriteGmByPassDCache<T>(reinterpret_cast<T*>(reinterpret_cast<uintptr_t>(address) + offset), value);
}

#define BELAY_ATOMIC_SETTING(name, setter, value) \
  BELAY_API void name() { belay::setter(#name, belay::value); }
BELAY_ATOMIC_SETTING(set_atomic_none, set_atomic_operation, AtomicOperation::None)
BELAY_ATOMIC_SETTING(set_atomic_add, set_atomic_operation, AtomicOperation::Add)
BELAY_ATOMIC_SETTING(set_atomic_max, set_atomic_operation, AtomicOperation::Max)
BELAY_ATOMIC_SETTING(set_atomic_min, set_atomic_operation, AtomicOperation::Min)
BELAY_ATOMIC_SETTING(set_atomic_s8, set_atomic_type, ElementType::I8)
BELAY_ATOMIC_SETTING(set_atomic_s16, set_atomic_type, ElementType::I16)
BELAY_ATOMIC_SETTING(set_atomic_s32, set_atomic_type, ElementType::I32)
BELAY_ATOMIC_SETTING(set_atomic_f16, set_atomic_type, ElementType::F16)
BELAY_ATOMIC_SETTING(set_atomic_bf16, set_atomic_type, ElementType::BF16)
BELAY_ATOMIC_SETTING(set_atomic_f32, set_atomic_type, ElementType::F32)
#undef BELAY_ATOMIC_SETTING

// The 950 gives several of the names below to functions on its registers.
#if __NPU_ARCH__ == 2201
enum Order_t { VALUE_INDEX, INDEX_VALUE, ONLY_VALUE, ONLY_INDEX };

#define BELAY_REDUCTION(name, reduction, group, output, ...)                                             \
  template <class T>                                                                                     \
  BELAY_API void name(T* dst, const T* src, uint8_t times, uint16_t dst_stride, uint16_t block_stride,   \
                      uint16_t repeat_stride, ##__VA_ARGS__) {                                           \
    const belay::Call call(#name);                                                                       \
    belay::reduce_each_group(                                                                            \
        call,                                                                                            \
        {belay::Reduction::reduction, belay::ReducedGroup::group, belay::ReducedOutput(output),          \
         belay::element_type_of<T>, belay::element_type_of<T>, dst_stride, block_stride, repeat_stride}, \
        belay::raw_ub(call, dst), belay::raw_ub(call, src), belay::repeated<false>(0, times));           \
  }
BELAY_REDUCTION(vcpadd, Sum, Pair, ONLY_VALUE)
BELAY_REDUCTION(vcgadd, Sum, Block, ONLY_VALUE)
BELAY_REDUCTION(vcgmax, Max, Block, ONLY_VALUE)
BELAY_REDUCTION(vcgmin, Min, Block, ONLY_VALUE)
BELAY_REDUCTION(vcadd, Sum, Repeat, ONLY_VALUE)
BELAY_REDUCTION(vcmax, Max, Repeat, order, Order_t order)
BELAY_REDUCTION(vcmin, Min, Repeat, order, Order_t order)
#undef BELAY_REDUCTION

// If it accumulates, the sum of all repeats goes to a register, and nothing to `dst`.
template <class T>
BELAY_API void vcadd(T* dst, const T* src, uint8_t times, uint16_t dst_stride, uint16_t block_stride,
                     uint16_t repeat_stride, bool accumulates) {
  if (!accumulates) return vcadd(dst, src, times, dst_stride, block_stride, repeat_stride);
  const belay::Call call("vcadd");
  belay::accumulate_repeats(call, belay::element_type_of<T>, belay::raw_ub(call, src),
                            {block_stride, repeat_stride}, belay::repeated<false>(0, times));
}

BELAY_API int64_t get_acc_val() { return belay::reduction_registers("get_acc_val").sum; }

BELAY_API int64_t get_max_min_cnt() {
  const belay::ReductionRegisters registers = belay::reduction_registers("get_max_min_cnt");
  return registers.extreme_index << 32 | registers.extreme;
}

template <class T>
BELAY_API void vcopy(T* dst, const T* src, uint8_t times, uint16_t dst_block, uint16_t src_block,
                     uint16_t dst_repeat, uint16_t src_repeat) {
  const belay::Call call("vcopy");
  belay::copy_repeats(call, 8 * sizeof(T), belay::raw_ub(call, dst), {dst_block, dst_repeat},
                      belay::raw_ub(call, src), {src_block, src_repeat}, belay::repeated<false>(0, times));
}

template <class T>
BELAY_API void vbrcb(T* dst, const T* src, uint16_t block_stride, uint16_t repeat_stride, uint8_t times) {
  const belay::Call call("vbrcb");
  belay::broadcast_to_blocks(call, sizeof(T), belay::raw_ub(call, dst), {block_stride, repeat_stride},
                             belay::raw_ub(call, src), times);
}

template <class T>
BELAY_API void vgather(T* dst, const uint32_t* offsets, uint32_t base, uint16_t repeat_stride,
                       uint8_t times) {
  const belay::Call call("vgather");
  belay::gather_elements(call, sizeof(T), belay::raw_ub(call, dst), repeat_stride,
                         belay::raw_ub(call, nullptr), {belay::raw_ub(call, offsets), base},
                         belay::repeated<false>(0, times));
}

template <class T>
BELAY_API void vreducev2(T* dst, const T* src, const void* bits, uint16_t times, uint8_t block_stride,
                         uint8_t pattern, uint16_t repeat_stride, uint8_t bits_stride) {
  const belay::Call call("vreducev2");
  belay::gather_selected(call, sizeof(T), belay::raw_ub(call, dst), belay::raw_ub(call, src),
                         {block_stride, repeat_stride}, belay::lanes_to_select(call, sizeof(T)), times,
                         {pattern, belay::raw_ub(call, bits), bits_stride});
}

BELAY_API int64_t get_rsvd_cnt() { return belay::selected_count("get_rsvd_cnt"); }

template <class T>
BELAY_API void vtranspose(T* dst, const T* src) {
  static_assert(sizeof(T) == 2, "vtranspose takes 16-bit elements");
  const belay::Call call("vtranspose");
  belay::transpose_matrices(call, 2, belay::raw_ub(call, dst), belay::raw_ub(call, src), 1, 16, 16);
}

// Each register holds eight addresses, and a transposition takes two neighbours for each side.
enum ub_addr8_t { VA0, VA1, VA2, VA3, VA4, VA5, VA6, VA7 };

BELAY_API void set_va_reg_sb(ub_addr8_t index, const uint64_t* addresses) {
  __builtin_memcpy(belay::address_registers("set_va_reg_sb", index), addresses, 8 * sizeof *addresses);
}

#define BELAY_BLOCK_TRANSPOSE(name, bits)                                                                \
  BELAY_API void name(ub_addr8_t dst, ub_addr8_t src, uint8_t times, uint16_t dst_stride,                \
                      uint16_t src_stride, bool dst_high = false, bool src_high = false) {               \
    const belay::Call call(#name);                                                                       \
    belay::transpose_blocks(call, bits / 8, {belay::address_registers(call, dst), dst_stride, dst_high}, \
                            {belay::address_registers(call, src), src_stride, src_high}, times);         \
  }
BELAY_BLOCK_TRANSPOSE(scatter_vnchwconv_b8, 8)
BELAY_BLOCK_TRANSPOSE(scatter_vnchwconv_b16, 16)
BELAY_BLOCK_TRANSPOSE(scatter_vnchwconv_b32, 32)
#undef BELAY_BLOCK_TRANSPOSE
#endif
