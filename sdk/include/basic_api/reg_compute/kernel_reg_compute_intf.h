#pragma once

// The 950's register API, AscendC::Reg.

// Every function that takes a vector is inline, so no calling convention is at stake.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpsabi"
#include "basic_api/reg_compute/arithmetic.h"
#include "basic_api/reg_compute/convert.h"
#include "basic_api/reg_compute/load_store.h"
#include "basic_api/reg_compute/masks.h"
#include "basic_api/reg_compute/rearrange.h"
#pragma clang diagnostic pop

namespace AscendC {

template <SpecialPurposeReg spr>
BELAY_API int64_t GetSpr() {
  return belay::reg::vector_unit().compacted_bytes;
}

template <SpecialPurposeReg spr>
BELAY_API void ClearSpr() {
  belay::reg::vector_unit().compacted_bytes = 0;
}

namespace Reg {

using AscendC::ClearSpr;
using AscendC::GetSpr;

}  // namespace Reg
}  // namespace AscendC
