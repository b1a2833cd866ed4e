#pragma once

#include "adv_api/utils/rows.h"
#include "belay/routines/arrange.h"

namespace AscendC {

#define BELAY_PROGRESSION(name)                                                                          \
  template <class T>                                                                                     \
  BELAY_API void name(const LocalTensor<T>& dst, const T firstValue, const T diffValue, int32_t count) { \
    static_assert(belay::is_one_of<T, int16_t, int32_t, half, float> ||                                  \
                      (__NPU_ARCH__ == 3510 && std::is_same_v<T, int64_t>),                              \
                  #name " does not take this type on this chip");                                        \
    belay::count_up(#name, belay::rows_of(dst, 1, count), belay::raw_bits(firstValue),                   \
                    belay::raw_bits(diffValue));                                                         \
  }
BELAY_PROGRESSION(Arange)
BELAY_PROGRESSION(ArithProgression)
#undef BELAY_PROGRESSION

}  // namespace AscendC
