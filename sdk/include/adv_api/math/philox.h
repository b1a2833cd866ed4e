#pragma once

#include "adv_api/utils/rows.h"
#include "belay/routines/arrange.h"

#if __NPU_ARCH__ == 3510
namespace AscendC {

using PhiloxKey = uint32_t[2];
using PhiloxCounter = uint32_t[4];

struct PhiloxRandomParams {
  uint32_t stride, row, column;
};

template <uint16_t Rounds = 7, class T>
BELAY_API void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter,
                            const PhiloxRandomParams& params) {
  static_assert(Rounds == 7 || Rounds == 10, "PhiloxRandom makes 7 or 10 rounds");
  static_assert(belay::is_one_of<T, uint32_t, int32_t, float>,
                "PhiloxRandom makes uint32_t, int32_t or float");
  belay::philox("PhiloxRandom", belay::rows_of(dst, params.row, params.column), key, counter, Rounds,
                params.stride);
}

template <uint16_t Rounds = 7, class T>
BELAY_API void PhiloxRandom(const LocalTensor<T>& dst, const PhiloxKey& key, const PhiloxCounter& counter,
                            uint16_t count) {
  PhiloxRandom<Rounds>(dst, key, counter, PhiloxRandomParams{count, 1, count});
}

}  // namespace AscendC
#endif
