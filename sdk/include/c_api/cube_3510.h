// The forms that the 950 gives to the cube functions of the C API. Part of c_api/cube.h.
#pragma once

BELAY_C_MMAD(asc_mmad_mx, BlockScaled, element_type_of<A>, element_type_of<B>)

// Despite their names the strides are gaps, in blocks.
BELAY_API void asc_copy_gm2l1(void* dst, const void* src, uint32_t n_burst, uint32_t len_burst,
                              uint8_t pad_func_mode, uint64_t src_stride, uint32_t dst_stride) {
  BELAY_C_TRANSFER(asc_copy_gm2l1, L1, Global);
  if (pad_func_mode != 0) belay::abort_unsupported(call, "padding of channels");
  belay::copy_blocks(call, to, from, {n_burst, len_burst, static_cast<int64_t>(src_stride), dst_stride});
}
BELAY_C_WAITING(asc_copy_gm2l1)

BELAY_API void asc_set_gm2l1_nz_para(uint64_t config) {
  belay::transfer_settings("asc_set_gm2l1_nz_para").strips = config;
}

#define BELAY_C_TO_STRIPS(name, is_column_major)                                                             \
  template <class T>                                                                                         \
  BELAY_API void name(T* dst, const T* src, uint64_t line_bytes, uint8_t /*l2_cache_ctl*/, uint16_t n_value, \
                      uint32_t d_value, uint64_t matrix_bytes, bool smallc0_en) {                            \
    BELAY_C_TRANSFER(name, L1, Global);                                                                      \
    const auto field = [strips = belay::transfer_settings(call).strips](int i) -> int64_t {                  \
      return strips >> 16 * i & 0xFFFF;                                                                      \
    };                                                                                                       \
    belay::copy_to_strips(                                                                                   \
        call, to, from, belay::integer_type(8 * sizeof(T), true),                                            \
        {field(0), n_value, d_value, int64_t(matrix_bytes / sizeof(T)), int64_t(line_bytes / sizeof(T)),     \
         field(2), field(1), field(3) * int64_t{belay::kBlockBytes / sizeof(T)}, is_column_major,            \
         smallc0_en});                                                                                       \
  }
BELAY_C_TO_STRIPS(asc_copy_gm2l1_nd2nz, false)
BELAY_C_TO_STRIPS(asc_copy_gm2l1_dn2nz, true)
BELAY_C_WAITING(asc_copy_gm2l1_dn2nz)

#define BELAY_C_FRACTAL_GRID(name, space, transposes)                                              \
  template <class T>                                                                               \
  BELAY_API void name(T* dst, const T* src, uint16_t m_start_position, uint16_t k_start_position,  \
                      uint8_t m_step, uint8_t k_step, int16_t src_stride, uint16_t dst_stride) {   \
    BELAY_C_TRANSFER(name, space, L1);                                                             \
    belay::load_fractal_grid(                                                                      \
        call, to, from, belay::element_type_of<T>,                                                 \
        {m_start_position, k_start_position, m_step, k_step, src_stride, dst_stride, transposes}); \
  }

// The address of the scales is a sixteenth of the factor's, which programs get by dividing a pointer.
#define BELAY_C_L0_LOADS(name, space, load_scales)                     \
  BELAY_C_FRACTAL_GRID(name, space, false)                             \
  BELAY_C_FRACTAL_GRID(name##_transpose, space, true)                  \
  BELAY_C_WAITING(name##_transpose)                                    \
  template <class T, class... Shape>                                   \
  BELAY_API void name##_mx(uint64_t dst, T* src, Shape... shape) {     \
    const belay::CompositeCall call(#name "_mx");                      \
    load_scales(dst % (belay::kLocalWindowBytes / 16), src, shape...); \
  }                                                                    \
  BELAY_C_WAITING(name##_mx)
BELAY_C_L0_LOADS(asc_copy_l12l0a, L0A, load_cbuf_to_ca_mx)
BELAY_C_L0_LOADS(asc_copy_l12l0b, L0B, load_cbuf_to_cb_mx)

template <class T>
BELAY_API void asc_copy_l12l0b_trans(T* dst, const T* src, uint16_t index_id, uint8_t repeat,
                                     uint16_t src_stride, uint16_t dst_gap, uint16_t dst_frac_gap,
                                     uint16_t src_frac_gap) {
  BELAY_C_TRANSFER(asc_copy_l12l0b_trans, L0B, L1);
  belay::load_transposed_squares(
      call, to, from, belay::element_type_of<T>,
      {index_id, repeat, src_stride, dst_gap + 1, src_frac_gap + 1, dst_frac_gap + 1});
}

enum class QuantMode_post : uint8_t { NoConv };

BELAY_API void asc_set_l0c2gm_nz2nd(uint64_t nd_num, uint64_t src_nd_stride, uint64_t dst_nd_stride) {
  belay::drain_registers("asc_set_l0c2gm_nz2nd").batch = {int64_t(nd_num), int64_t(src_nd_stride),
                                                          int64_t(dst_nd_stride)};
}
BELAY_API void asc_set_l0c2gm_channel_para(uint64_t config) {
  belay::transfer_settings("asc_set_l0c2gm_channel_para").drain_row_step = config >> 48;
}

// The further arguments are the parameters that only this destination has.
#define BELAY_C_DRAIN(name, space, drain_target, ...)                                                      \
  template <class T, class U>                                                                              \
  BELAY_API void name(T* dst, const U* src, uint16_t n_size, uint16_t m_size, uint32_t dst_stride,         \
                      uint16_t src_stride, __VA_ARGS__, uint8_t clip_relu_pre, uint8_t unit_flag_ctl,      \
                      uint64_t quant_pre, uint8_t relu_pre, bool split_en, bool nz2nd_en,                  \
                      uint64_t quant_post, uint8_t relu_post, bool clip_relu_post, uint8_t eltwise_op,     \
                      bool eltwise_antq_en, bool c0_pad_en, bool broadcast_en, bool nz2dn_en) {            \
    using namespace belay;                                                                                 \
    BELAY_C_TRANSFER(name, space, L0C);                                                                    \
    if (clip_relu_pre || quant_post || relu_post || clip_relu_post || eltwise_op || eltwise_antq_en ||     \
        c0_pad_en || broadcast_en)                                                                         \
      abort_unsupported(call, "clipping, padding, broadcast or a stage after the quantisation");           \
    Drain drain = registered_drain(call, n_size, m_size, dst_stride, src_stride, unit_flag_ctl, quant_pre, \
                                   relu_pre, drain_layout(split_en, nz2nd_en, nz2dn_en));                  \
    if (nz2dn_en) drain.src_row_step = transfer_settings(call).drain_row_step;                             \
    drain.target = static_cast<Drain::Target>(drain_target);                                               \
    drain_sums(call, {to, element_type_of<T>}, {from, element_type_of<U>}, nullptr, drain);                \
  }
BELAY_C_DRAIN(asc_copy_l0c2gm, Global, 0, uint8_t /*l2_cache_ctl*/)
BELAY_C_DRAIN(asc_copy_l0c2l1, L1, 0, uint8_t /*l2_cache_ctl*/)
BELAY_C_DRAIN(asc_copy_l0c2ub, UB, dual_dst_ctl ? dual_dst_ctl + 1 : sub_blockid, uint8_t dual_dst_ctl,
              bool sub_blockid)
BELAY_C_WAITING(asc_copy_l0c2ub)
