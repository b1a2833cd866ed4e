// Conversions between types, and dequantisation.
#pragma once

#include "basic_api/vector_arguments.h"
#include "belay/instructions/cast_table.h"

namespace belay {

template <class To, class From>
BELAY_API void cast_tensor(AscendC::RoundMode mode, const Coverage& coverage,
                           const AscendC::LocalTensor<To>& dst, const AscendC::LocalTensor<From>& src,
                           const AscendC::UnaryRepeatParams& params = {}) {
  // Operators for the 950 name a cast of a type to itself in branches that they never take.
  static_assert((__NPU_ARCH__ == 3510 && std::is_same_v<To, From>) ||
                    cast_modes(Arch{__NPU_ARCH__}, element_type_of<AscendC::PrimT<To>>,
                               element_type_of<AscendC::PrimT<From>>) != 0,
                "Cast does not convert between these data types on this chip");
  cast("Cast", static_cast<uint8_t>(mode), coverage, lanes_of(dst, dst_strides(params)),
       lanes_of(src, src_strides(params)));
}

template <bool uses_table, bool fills_second_half, class To, class From>
BELAY_API void dequantize(const char* api, const Coverage& coverage, const AscendC::LocalTensor<To>& dst,
                          const AscendC::LocalTensor<From>& src,
                          const AscendC::UnaryRepeatParams& params = {}) {
  const VectorArgument to = lanes_of(dst, dst_strides(params)), from = lanes_of(src, src_strides(params));
  if constexpr (types::of<half>.template has<To>() && types::of<int32_t>.template has<From>()) {
    dequantize_to_half(api, coverage, to, from);
  } else {
    static_assert(types::kInt8s.has<To>() && types::of<int16_t>.template has<From>(),
                  "CastDequant converts only int32_t to half, and int16_t to 8 bits");
    dequantize_to_bytes(api, coverage, to, from, uses_table, fills_second_half);
  }
}

}  // namespace belay

namespace AscendC {

template <class T, class U>
BELAY_API void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, const RoundMode& roundMode,
                    uint32_t count) {
  belay::cast_tensor(roundMode, belay::counted(count), dst, src);
}

template <class T, class U, bool isSetMask = true>
BELAY_API void Cast(const LocalTensor<T>& dst, const LocalTensor<U>& src, const RoundMode& roundMode,
                    belay::MaskArgument mask, uint8_t repeatTime, const UnaryRepeatParams& params) {
  belay::cast_tensor(roundMode, belay::repeated<isSetMask>(mask, repeatTime), dst, src, params);
}

#if __NPU_ARCH__ == 3510
template <class T, RoundMode roundMode>
BELAY_API void Truncate(const LocalTensor<T>& dst, const LocalTensor<T>& src, uint32_t count) {
  BELAY_REQUIRE_TYPE(Truncate, T, belay::types::kFloats | belay::types::kBFloat);
  belay::cast("Truncate", static_cast<uint8_t>(roundMode), belay::counted(count), belay::lanes_of(dst),
              belay::lanes_of(src));
}
#endif

constexpr uint8_t VDEQ_TENSOR_SIZE = belay::kDequantLanes;

struct VdeqInfo {
  VdeqInfo() {}
  VdeqInfo(const float scales[VDEQ_TENSOR_SIZE], const int16_t offsets[VDEQ_TENSOR_SIZE],
           const bool signModes[VDEQ_TENSOR_SIZE]) {
    __builtin_memcpy(vdeqScale, scales, sizeof(vdeqScale));
    __builtin_memcpy(vdeqOffset, offsets, sizeof(vdeqOffset));
    __builtin_memcpy(vdeqSignMode, signModes, sizeof(vdeqSignMode));
  }

  float vdeqScale[VDEQ_TENSOR_SIZE] = {};
  int16_t vdeqOffset[VDEQ_TENSOR_SIZE] = {};
  bool vdeqSignMode[VDEQ_TENSOR_SIZE] = {};
};

BELAY_API void SetDeqScale(half scale) { belay::set_dequant_scale("SetDeqScale", belay::raw_bits(scale)); }

BELAY_API void SetDeqScale(float scale, int16_t offset, bool signMode) {
  belay::set_dequant_scale("SetDeqScale", belay::pack_dequant_settings(scale, offset, signMode));
}

template <class T>
BELAY_API void SetDeqScale(const LocalTensor<T>& vdeq, const VdeqInfo& info) {
  BELAY_REQUIRE_TYPE(SetDeqScale, T, belay::types::of<uint64_t>);
  uint64_t settings[VDEQ_TENSOR_SIZE];
  for (int i = 0; i < VDEQ_TENSOR_SIZE; ++i)
    settings[i] = belay::pack_dequant_settings(info.vdeqScale[i], info.vdeqOffset[i], info.vdeqSignMode[i]);
  belay::set_dequant_table("SetDeqScale", vdeq.region(), settings);
}

#define BELAY_CAST_DEQUANT(Name)                                                                          \
  template <class T, class U, bool isVecDeq = true, bool halfBlock = true>                                \
  BELAY_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, uint32_t count) {             \
    belay::dequantize<isVecDeq, halfBlock>(#Name, belay::counted(count), dst, src);                       \
  }                                                                                                       \
  template <class T, class U, bool isSetMask = true, bool isVecDeq = true, bool halfBlock = true>         \
  BELAY_API void Name(const LocalTensor<T>& dst, const LocalTensor<U>& src, belay::MaskArgument mask,     \
                      uint8_t repeatTime, const UnaryRepeatParams& params) {                              \
    belay::dequantize<isVecDeq, halfBlock>(#Name, belay::repeated<isSetMask>(mask, repeatTime), dst, src, \
                                           params);                                                       \
  }

BELAY_CAST_DEQUANT(CastDequant)
BELAY_CAST_DEQUANT(CastDeq)

#undef BELAY_CAST_DEQUANT

template <class T, class U>
BELAY_API void AddDeqRelu(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,
                          const int32_t& count) {
  BELAY_REQUIRE_TYPE(AddDeqRelu, T, belay::types::of<half>);
  BELAY_REQUIRE_TYPE(AddDeqRelu, U, belay::types::of<int32_t>);
  belay::dequantize_to_half("AddDeqRelu", belay::counted(count), belay::lanes_of(dst), belay::lanes_of(src0),
                            belay::lanes_of(src1));
}

template <class T, class U, bool isSetMask = true>
BELAY_API void AddDeqRelu(const LocalTensor<T>& dst, const LocalTensor<U>& src0, const LocalTensor<U>& src1,
                          belay::MaskArgument mask, uint8_t repeatTime, const BinaryRepeatParams& params) {
  BELAY_REQUIRE_TYPE(AddDeqRelu, T, belay::types::of<half>);
  BELAY_REQUIRE_TYPE(AddDeqRelu, U, belay::types::of<int32_t>);
  belay::dequantize_to_half("AddDeqRelu", belay::repeated<isSetMask>(mask, repeatTime),
                            belay::lanes_of(dst, belay::dst_strides(params)),
                            belay::lanes_of(src0, belay::src0_strides(params)),
                            belay::lanes_of(src1, belay::src1_strides(params)));
}

template <bool isSetMask>
BELAY_API void AddDeqRelu(const LocalTensor<half>& dst, const LocalTensor<int32_t>& src0,
                          const LocalTensor<int32_t>& src1, belay::MaskArgument mask, uint8_t repeatTime,
                          const BinaryRepeatParams& params) {
  AddDeqRelu<half, int32_t, isSetMask>(dst, src0, src1, mask, repeatTime, params);
}

}  // namespace AscendC
