// The compiler's built-in cube instructions that programs call directly.
#pragma once

#include "belay/instructions/cube.h"
#include "cce/types.h"

// `config` holds the repeats, the blocks and the gap in 16 bits each, from bit 0 on.
template <class T, class U>
BELAY_API void create_cbuf_matrix(T* dst, int64_t config, U value) {
  const belay::Call call("create_cbuf_matrix");
  belay::fill_cube_input(call, belay::local_region(call, belay::Space::L1, dst), belay::element_type_of<U>,
                         belay::raw_bits(value), config & 0x7FFF, config >> 16 & 0x7FFF,
                         config >> 32 & 0x7FFF);
}

BELAY_API void copy_cbuf_to_fbuf(void* dst, void* src, uint16_t count, uint16_t length, uint16_t src_gap,
                                 uint16_t dst_gap) {
  const belay::Call call("copy_cbuf_to_fbuf");
  belay::load_table(call, belay::local_region(call, belay::Space::FixpipeBuffer, dst), belay::ElementType::U8,
                    belay::local_region(call, belay::Space::L1, src), belay::ElementType::U8,
                    {count, length, src_gap, dst_gap});
}

#if __NPU_ARCH__ == 3510
#define BELAY_L0_LOADS(name, space)                                                                          \
  template <class T>                                                                                         \
  BELAY_API void name##_s4(T* dst, T* src, uint16_t first_row, uint16_t first_column, uint8_t rows,          \
                           uint8_t columns, int16_t src_stride, uint16_t dst_stride, bool transposes) {      \
    const belay::Call call(#name "_s4");                                                                     \
    belay::load_fractal_grid(call, belay::local_region(call, space, dst),                                    \
                             belay::local_region(call, belay::Space::L1, src), belay::ElementType::I4,       \
                             {first_row, first_column, rows, columns, src_stride, dst_stride, transposes});  \
  }                                                                                                          \
  BELAY_API void name##_mx(uint64_t dst, void* src, uint16_t first_row, uint16_t first_column, uint8_t rows, \
                           uint8_t columns, uint16_t src_stride, uint16_t dst_stride) {                      \
    const belay::Call call(#name "_mx");                                                                     \
    belay::load_scales(call, space, dst, belay::local_region(call, belay::Space::L1, src),                   \
                       {first_row, first_column, rows, columns, src_stride, dst_stride, false});             \
  }
BELAY_L0_LOADS(load_cbuf_to_ca, belay::Space::L0A)
BELAY_L0_LOADS(load_cbuf_to_cb, belay::Space::L0B)
#undef BELAY_L0_LOADS
#endif
