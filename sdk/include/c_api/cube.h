// The C API's path through the cube: into L1, on to L0A and L0B, the product, and out of L0C.
#pragma once

#include "basic_api/mmad.h"
#include "c_api/copy.h"
#include "cce/quant_mode.h"

union asc_fill_value_config {
  uint64_t config = 0;
  struct {
    uint64_t repeat : 15, reserved1 : 1, blk_num : 15, reserved2 : 1, dst_gap : 15, reserved3 : 17;
  };
};

#define BELAY_C_FILL(name, space)                                                                            \
  template <class T, class U>                                                                                \
  BELAY_API void name(T* dst, U value, const asc_fill_value_config& config) {                                \
    const belay::Call call(#name);                                                                           \
    belay::fill_cube_input(call, belay::local_region(call, belay::Space::space, dst),                        \
                           belay::element_type_of<U>, belay::raw_bits(value), config.repeat, config.blk_num, \
                           config.dst_gap);                                                                  \
  }                                                                                                          \
  BELAY_C_WAITING(name)
BELAY_C_FILL(asc_fill_l1, L1)

BELAY_C_COPY_BY_BLOCKS(asc_copy_l12fb, FixpipeBuffer, L1)

template <class T>
BELAY_API void asc_copy_l12bt(uint64_t dst, const T* src, uint32_t size) {
  const belay::Call call("asc_copy_l12bt");
  belay::load_table(call, belay::local_region(call, belay::Space::BiasTable, dst),
                    belay::local_region(call, belay::Space::L1, src), size);
}
template <class T>
BELAY_API void asc_copy_l12bt(uint64_t dst, const T* src, uint16_t conv_control, uint16_t n_burst,
                              uint16_t len_burst, uint16_t source_gap, uint16_t dst_gap) {
  const belay::Call call("asc_copy_l12bt");
  constexpr belay::ElementType kType = belay::element_type_of<T>;
  belay::load_table(call, belay::local_region(call, belay::Space::BiasTable, dst),
                    conv_control ? belay::ElementType::F32 : kType,
                    belay::local_region(call, belay::Space::L1, src), kType,
                    {n_burst, len_burst, source_gap, dst_gap});
}
BELAY_C_WAITING(asc_copy_l12bt)

union asc_l13d_fmatrix_config {
  uint64_t config = 0;
  struct {
    uint16_t l1_height, l1_width;
    uint8_t padding_left_size, padding_right_size, padding_top_size, padding_bottom_size;
  };
};
BELAY_API void asc_set_l13d_fmatrix(const asc_l13d_fmatrix_config& config) {
  belay::set_image("asc_set_l13d_fmatrix", false, __builtin_bit_cast(belay::Image, config));
}
BELAY_API void asc_set_l13d_fmatrix_b(const asc_l13d_fmatrix_config& config) {
  belay::set_image("asc_set_l13d_fmatrix_b", true, __builtin_bit_cast(belay::Image, config));
}
BELAY_C_NAME(asc_set_l13d_padding, AscendC::SetLoadDataPaddingValue)

union asc_load3d_v2_config {
  uint64_t config = 1 << 16;
  struct {
    uint64_t rpt_stride : 16, rpt_time : 8, rpt_mode : 1, reserved2 : 39;
  };
};
BELAY_API void asc_set_l13d_rpt(const asc_load3d_v2_config& config) {
  belay::set_unfold_repeats("asc_set_l13d_rpt",
                            {uint16_t(config.rpt_stride), uint8_t(config.rpt_time), config.rpt_mode != 0});
}

#define BELAY_C_UNFOLD(name, space)                                                                          \
  template <class T>                                                                                         \
  BELAY_API void name(T* dst, const T* src, uint16_t k_extension, uint16_t m_extension, uint16_t k_start_pt, \
                      uint16_t m_start_pt, uint8_t stride_w, uint8_t stride_h, uint8_t filter_w,             \
                      uint8_t filter_h, uint8_t dilation_w, uint8_t dilation_h, bool filter_size_w,          \
                      bool filter_size_h, bool transpose, bool f_matrix_ctrl, uint16_t channel_size) {       \
    BELAY_C_TRANSFER(name, space, L1);                                                                       \
    belay::unfold_image(call, to, from, belay::element_type_of<T>,                                           \
                        {channel_size, m_start_pt, m_extension, k_start_pt, k_extension, stride_w, stride_h, \
                         filter_w + 256 * filter_size_w, filter_h + 256 * filter_size_h, dilation_w,         \
                         dilation_h, transpose, f_matrix_ctrl, false});                                      \
  }
BELAY_C_UNFOLD(asc_copy_l12l0a, L0A)
BELAY_C_UNFOLD(asc_copy_l12l0b, L0B)

// `option` pads k to 16 on the A2, and on the 950 stops a single row from being read as a vector.
#define BELAY_C_MMAD(name, kind, left_type, right_type)                                                      \
  template <class C, class A, class B>                                                                       \
  BELAY_API void name(C* c_matrix, const A* a_matrix, const B* b_matrix, uint16_t m, uint16_t k, uint16_t n, \
                      uint8_t unit_flag, bool option, bool c_matrix_source, bool c_matrix_init_val) {        \
    using namespace belay;                                                                                   \
    multiply_at(#name, c_matrix, a_matrix, left_type, b_matrix, right_type,                                  \
                {m, n, k, start_of(c_matrix_init_val, c_matrix_source), Multiplication::Kind::kind,          \
                 UnitFlag{unit_flag}, __NPU_ARCH__ == 2201 && option, __NPU_ARCH__ == 2201 || !option});     \
  }                                                                                                          \
  BELAY_C_WAITING(name)
BELAY_C_MMAD(asc_mmad, Plain, element_type_of<A>, element_type_of<B>)

BELAY_API void asc_enable_hf32() { belay::set_hf32("asc_enable_hf32", true); }
BELAY_API void asc_set_fp32_mode() { belay::set_hf32("asc_set_fp32_mode", false); }
BELAY_API void asc_enable_hf32_trans(uint32_t mode) {
  belay::set_hf32_ties("asc_enable_hf32_trans", mode == 0);
}
// The order in which the card works through the fractals changes no result.
inline void asc_set_mmad_direction_m() {}
inline void asc_set_mmad_direction_n() {}

BELAY_API void asc_set_l0c_copy_prequant(uint64_t config) {
  belay::drain_registers("asc_set_l0c_copy_prequant").scale = config;
}

// Addresses in the fixpipe buffer count 128 bytes. Programs get them by dividing a pointer.
BELAY_API void asc_set_l0c2gm_config(uint64_t /*relu_pre*/, uint64_t quant_pre, bool enable_unit_flag) {
  const belay::Call call("asc_set_l0c2gm_config");
  belay::drain_registers(call).column_scales = quant_pre * 128 % belay::kLocalWindowBytes;
  if (enable_unit_flag) belay::clear_unit_flags(call);
}

#if __NPU_ARCH__ == 2201
#include "c_api/cube_2201.h"
#else
#include "c_api/cube_3510.h"
#endif

BELAY_C_WAITING(asc_copy_gm2l1_nd2nz)
BELAY_C_WAITING(asc_copy_l12l0a)
BELAY_C_WAITING(asc_copy_l12l0b)
BELAY_C_WAITING(asc_copy_l12l0b_trans)
BELAY_C_WAITING(asc_copy_l0c2gm)
BELAY_C_WAITING(asc_copy_l0c2l1)
