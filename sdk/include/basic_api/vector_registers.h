// The registers that govern vector instructions: the mask, and what overflow does.
#pragma once

#include "basic_api/repeat_params.h"
#include "belay/instructions/control_register.h"

BELAY_API void set_mask_count() { belay::set_counter_mode("set_mask_count", true); }
BELAY_API void set_mask_norm() { belay::set_counter_mode("set_mask_norm", false); }
BELAY_API void set_vector_mask(uint64_t high, uint64_t low) {
  belay::set_vector_mask("set_vector_mask", high, low);
}

BELAY_API int64_t get_ctrl() { return belay::control_register("get_ctrl").bits; }
BELAY_API void set_ctrl(uint64_t bits) { belay::control_register("set_ctrl").bits = bits; }

namespace AscendC {

enum class MaskMode : uint8_t { NORMAL, COUNTER };

BELAY_API void SetMaskCount() { belay::set_counter_mode("SetMaskCount", true); }
BELAY_API void SetMaskNorm() { belay::set_counter_mode("SetMaskNorm", false); }
BELAY_API void ResetMask() { belay::set_vector_mask("ResetMask", FULL_MASK, FULL_MASK); }

template <class T, MaskMode mode = MaskMode::NORMAL>
BELAY_API void SetVectorMask(uint64_t maskHigh, uint64_t maskLow) {
  belay::set_vector_mask("SetVectorMask", maskHigh, maskLow);
}

template <class T, MaskMode mode = MaskMode::NORMAL>
BELAY_API void SetVectorMask(int32_t len) {
  if constexpr (mode == MaskMode::COUNTER) {
    belay::set_vector_mask("SetVectorMask", 0, len);
  } else {
    belay::set_leading_lanes("SetVectorMask", len);
  }
}

template <int8_t startBit, int8_t endBit>
BELAY_API void SetCtrlSpr(int64_t value) {
  static_assert(0 <= startBit && startBit <= endBit && endBit < 64, "SetCtrlSpr: CTRL has bits 0 to 63");
  static_assert(__NPU_ARCH__ == 3510 || (startBit == 48 && endBit == 48),
                "SetCtrlSpr: this chip has only bit 48");
  belay::control_register("SetCtrlSpr").set_field(startBit, endBit, value);
}

template <int8_t startBit, int8_t endBit>
BELAY_API int64_t GetCtrlSpr() {
  static_assert(0 <= startBit && startBit <= endBit && endBit < 64, "GetCtrlSpr: CTRL has bits 0 to 63");
  return belay::control_register("GetCtrlSpr").field(startBit, endBit);
}

#if __NPU_ARCH__ == 3510
template <int8_t startBit, int8_t endBit>
BELAY_API void ResetCtrlSpr() {
  SetCtrlSpr<startBit, endBit>(belay::ControlRegister::kResetValue >> startBit);
}
#else
enum class SaturationMode : uint8_t { FLOAT, CAST };

template <SaturationMode mode>
BELAY_API void SetSaturationFlag(bool enableSat) {
  constexpr int kBit = belay::ControlRegister::natural_overflow_bit(mode == SaturationMode::CAST);
  belay::control_register("SetSaturationFlag").set_field(kBit, kBit, !enableSat);
}

template <SaturationMode mode>
BELAY_API bool GetSaturationFlag() {
  constexpr int kBit = belay::ControlRegister::natural_overflow_bit(mode == SaturationMode::CAST);
  return !belay::control_register("GetSaturationFlag").test(kBit);
}
#endif

}  // namespace AscendC
