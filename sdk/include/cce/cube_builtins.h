// The compiler's built-in cube instructions that programs call directly.
#pragma once

#include "belay/instructions/cube.h"
#include "cce/quant_mode.h"
#include "cce/types.h"

namespace belay {

// `first` and `src_step` count squares, whose fractals lie side by side.
constexpr FractalSquares line_of_squares(ElementType type, int64_t first, int64_t count, int64_t src_step,
                                         int64_t dst_gap, int64_t dst_inner_gap) {
  const int64_t square = fractals_in_square(type);
  return {first * square, count, src_step * square, dst_gap + 1, 1, dst_inner_gap + 1};
}

constexpr Multiplication::Start start_of(bool from_zero, bool from_bias) {
  using Start = Multiplication::Start;
  return from_zero ? Start::Zero : from_bias ? Start::Bias : Start::Sums;
}

inline void multiply_at(const Call& call, const void* c, const void* a, ElementType left, const void* b,
                        ElementType right, const Multiplication& how) {
  multiply_fractals(call, local_region(call, Space::L0C, c), {local_region(call, Space::L0A, a), left},
                    {local_region(call, Space::L0B, b), right}, nullptr, how);
}

// A drain that takes its scale and its batch from the registers.
inline Drain registered_drain(const Call& call, uint16_t n, uint16_t m, int64_t dst_step, uint16_t src_stride,
                              uint8_t unit_flag, uint64_t quant_pre, uint8_t relu_pre, Drain::Layout layout) {
  const DrainRegisters& registers = drain_registers(call);
  if (relu_pre > 1) abort_unsupported(call, "a ReLU with a slope");
  return {m,
          n,
          src_stride,
          dst_step,
          layout,
          quantization_of(static_cast<QuantMode_t>(quant_pre)),
          registers.scale,
          relu_pre != 0,
          UnitFlag{unit_flag},
          layout < Drain::Layout::RowMajor ? DrainBatch{} : registers.batch};
}

constexpr Drain::Layout drain_layout(bool splits, bool to_rows, bool to_columns = false) {
  using Layout = Drain::Layout;
  return to_rows      ? Layout::RowMajor
         : to_columns ? Layout::ColumnMajor
         : splits     ? Layout::SplitStrips
                      : Layout::Strips;
}

}  // namespace belay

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

#if __NPU_ARCH__ == 2201
#include "cce/cube_builtins_2201.h"
#else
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
