// The forms that the A2 gives to the cube functions of the C API. Part of c_api/cube.h.
#pragma once

BELAY_C_FILL(asc_fill_l0a, L0A)
BELAY_C_FILL(asc_fill_l0b, L0B)
BELAY_C_COPY_BY_BLOCKS(asc_copy_gm2l1, L1, Global)
BELAY_C_COPY_BY_BLOCKS(asc_copy_l12gm, Global, L1)
BELAY_C_MMAD(asc_mmad_s4, Plain, ElementType::I4, ElementType::I4)

template <class T>
BELAY_API void asc_copy_gm2l1_nd2nz(T* dst, const T* src, uint16_t nd_num, uint16_t n_value, uint16_t d_value,
                                    uint16_t src_nd_matrix_stride, uint16_t src_d_value,
                                    uint16_t dst_nz_c0_stride, uint16_t dst_nz_n_stride,
                                    uint16_t dst_nz_matrix_stride) {
  BELAY_C_TRANSFER(asc_copy_gm2l1_nd2nz, L1, Global);
  belay::copy_to_strips(call, to, from, belay::element_type_of<T>,
                        {nd_num, n_value, d_value, src_nd_matrix_stride, src_d_value, dst_nz_c0_stride,
                         dst_nz_n_stride, dst_nz_matrix_stride, false, false});
}

#define BELAY_C_FRACTAL_LINE(name, dst_space, src_space)                                               \
  template <class T>                                                                                   \
  BELAY_API void name(T* dst, const T* src, uint16_t start_index, uint8_t repeat, uint16_t src_stride, \
                      uint16_t dst_gap) {                                                              \
    BELAY_C_TRANSFER(name, dst_space, src_space);                                                      \
    belay::load_fractal_line(call, to, from, belay::element_type_of<T>,                                \
                             {start_index, repeat, src_stride, dst_gap + 1, false});                   \
  }
BELAY_C_FRACTAL_LINE(asc_copy_gm2l0a, L0A, Global)
BELAY_C_FRACTAL_LINE(asc_copy_gm2l0b, L0B, Global)
BELAY_C_FRACTAL_LINE(asc_copy_l12l0a, L0A, L1)
BELAY_C_FRACTAL_LINE(asc_copy_l12l0b, L0B, L1)
BELAY_C_WAITING(asc_copy_gm2l0a)
BELAY_C_WAITING(asc_copy_gm2l0b)

#define BELAY_C_SQUARES(name, space)                                                                      \
  template <class T>                                                                                      \
  BELAY_API void name(T* dst, const T* src, uint16_t index_id, uint8_t repeat, uint16_t src_stride,       \
                      uint16_t dst_gap, bool enable_addr_decrement, uint16_t dst_frac_gap) {              \
    BELAY_C_TRANSFER(name, space, L1);                                                                    \
    constexpr belay::ElementType kType = belay::element_type_of<T>;                                       \
    belay::load_transposed_squares(                                                                       \
        call, to, from, kType,                                                                            \
        belay::line_of_squares(kType, index_id, repeat, enable_addr_decrement ? -src_stride : src_stride, \
                               dst_gap, dst_frac_gap));                                                   \
  }
BELAY_C_SQUARES(asc_copy_l12l0a_trans, L0A)
BELAY_C_SQUARES(asc_copy_l12l0b_trans, L0B)
BELAY_C_WAITING(asc_copy_l12l0a_trans)

BELAY_API void asc_set_l0c_copy_params(uint16_t nd_num, uint16_t src_nd_stride, uint16_t dst_nd_stride) {
  belay::drain_registers("asc_set_l0c_copy_params").batch = {nd_num, src_nd_stride * belay::kFractalRows,
                                                             dst_nd_stride};
}

// Between strips the destination's stride counts blocks.
#define BELAY_C_DRAIN(name, space)                                                                       \
  template <class T, class U>                                                                            \
  BELAY_API void name(T* dst, const U* src, uint16_t n_size, uint16_t m_size, uint32_t dst_stride,       \
                      uint16_t src_stride, uint8_t unit_flag_mode, uint64_t quant_pre, uint8_t relu_pre, \
                      bool channel_split, bool nz2nd_en) {                                               \
    using namespace belay;                                                                               \
    BELAY_C_TRANSFER(name, space, L0C);                                                                  \
    const int64_t dst_step = int64_t{dst_stride} * (nz2nd_en ? 1 : fractal_columns(element_type_of<T>)); \
    drain_sums(call, {to, element_type_of<T>}, {from, element_type_of<U>}, nullptr,                      \
               registered_drain(call, n_size, m_size, dst_step, src_stride, unit_flag_mode, quant_pre,   \
                                relu_pre, drain_layout(channel_split, nz2nd_en)));                       \
  }
BELAY_C_DRAIN(asc_copy_l0c2gm, Global)
BELAY_C_DRAIN(asc_copy_l0c2l1, L1)
