// The A2's built-in cube instructions, from which some programs write whole kernels. Part of cube_builtins.h.
#pragma once

enum addr_cal_mode_t { inc, dec };

#define BELAY_TO_STRIPS(name, type)                                                                          \
  BELAY_API void name(void* dst, const void* src, uint8_t /*sid*/, uint16_t count, uint16_t rows,            \
                      uint16_t columns, uint16_t src_matrix_stride, uint16_t src_row_stride,                 \
                      uint16_t dst_strip_stride, uint16_t dst_row_stride, uint16_t dst_matrix_stride) {      \
    const belay::Call call(#name);                                                                           \
    belay::copy_to_strips(call, belay::local_region(call, belay::Space::L1, dst), belay::global_region(src), \
                          belay::ElementType::type,                                                          \
                          {count, rows, columns, src_matrix_stride, src_row_stride, dst_strip_stride,        \
                           dst_row_stride, dst_matrix_stride, false, false});                                \
  }
BELAY_TO_STRIPS(copy_gm_to_cbuf_multi_nd2nz_b8, U8)
BELAY_TO_STRIPS(copy_gm_to_cbuf_multi_nd2nz_b16, U16)
BELAY_TO_STRIPS(copy_gm_to_cbuf_multi_nd2nz_b32s, U32)
#undef BELAY_TO_STRIPS

#define BELAY_L0_LOADS(name, transposing_name, space)                                                  \
  template <class T>                                                                                   \
  BELAY_API void name(T* dst, const T* src, uint16_t first, uint8_t repeats, uint16_t src_stride,      \
                      uint16_t dst_gap, uint8_t /*sid*/, bool transposes, addr_cal_mode_t direction) { \
    const belay::Call call(#name);                                                                     \
    belay::load_fractal_line(                                                                          \
        call, belay::local_region(call, space, dst), belay::local_region(call, belay::Space::L1, src), \
        belay::element_type_of<T>,                                                                     \
        {first, repeats, direction == inc ? src_stride : -src_stride, dst_gap + 1, transposes});       \
  }                                                                                                    \
  template <class T>                                                                                   \
  BELAY_API void transposing_name(T* dst, const T* src, uint16_t first, uint8_t repeats,               \
                                  uint16_t src_stride, uint16_t dst_gap, bool steps_back,              \
                                  uint16_t dst_inner_gap) {                                            \
    const belay::Call call(#transposing_name);                                                         \
    constexpr belay::ElementType kType = belay::element_type_of<T>;                                    \
    belay::load_transposed_squares(                                                                    \
        call, belay::local_region(call, space, dst), belay::local_region(call, belay::Space::L1, src), \
        kType,                                                                                         \
        belay::line_of_squares(kType, first, repeats, steps_back ? -src_stride : src_stride, dst_gap,  \
                               dst_inner_gap));                                                        \
  }
BELAY_L0_LOADS(load_cbuf_to_ca, load_cbuf_to_ca_transpose, belay::Space::L0A)
BELAY_L0_LOADS(load_cbuf_to_cb, load_cbuf_to_cb_transpose, belay::Space::L0B)
#undef BELAY_L0_LOADS

template <class C, class A, class B>
BELAY_API void mad(C* c, const A* a, const B* b, uint16_t m, uint16_t k, uint16_t n, uint8_t unit_flag,
                   bool pads_k, bool from_bias, bool from_zero) {
  belay::multiply_at("mad", c, a, belay::element_type_of<A>, b, belay::element_type_of<B>,
                     {m, n, k, belay::start_of(from_zero, from_bias), belay::Multiplication::Kind::Plain,
                      belay::UnitFlag{unit_flag}, pads_k, true});
}

// `config` holds the matrices, and their strides in the source and the destination, in 16 bits each.
BELAY_API void set_nd_para(uint64_t config) {
  belay::drain_registers("set_nd_para").batch = {
      uint16_t(config), uint16_t(config >> 16) * belay::kFractalRows, uint16_t(config >> 32)};
}

BELAY_API void set_padding(uint64_t bits) { belay::set_image_padding("set_padding", bits); }

// Between strips the destination's stride counts blocks.
template <class T, class U>
BELAY_API void copy_matrix_cc_to_gm(T* dst, const U* src, uint8_t /*sid*/, uint16_t n, uint16_t m,
                                    uint32_t dst_stride, uint16_t src_stride, uint8_t unit_flag,
                                    uint64_t quantization, uint8_t relu, bool splits, bool to_rows) {
  using namespace belay;
  const Call call("copy_matrix_cc_to_gm");
  const int64_t dst_step = int64_t{dst_stride} * (to_rows ? 1 : fractal_columns(element_type_of<T>));
  drain_sums(call, {global_region(dst), element_type_of<T>},
             {local_region(call, Space::L0C, src), element_type_of<U>}, nullptr,
             registered_drain(call, n, m, dst_step, src_stride, unit_flag, quantization, relu,
                              drain_layout(splits, to_rows)));
}
