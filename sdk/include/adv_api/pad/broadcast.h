#pragma once

#include "adv_api/utils/rows.h"
#include "belay/routines/arrange.h"

namespace AscendC {

#define BELAY_BROADCAST(name)                                                                               \
  template <class T, int32_t dim, int32_t axis, bool isReuseSource = false>                                 \
  BELAY_API void name(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t dstShape[dim],   \
                      const uint32_t srcShape[dim], const LocalTensor<uint8_t>& /*sharedTmpBuffer*/ = {}) { \
    static_assert(__NPU_ARCH__ == 3510 || (dim <= 2 && sizeof(T) <= 4),                                     \
                  "On this chip " #name " takes up to two axes, and elements of up to 32 bits");            \
    belay::broadcast(#name, sizeof(T), belay::region_of(dst), dstShape, belay::region_of(src), srcShape,    \
                     dim);                                                                                  \
  }
BELAY_BROADCAST(Broadcast)
BELAY_BROADCAST(BroadCast)
#undef BELAY_BROADCAST

#if __NPU_ARCH__ == 3510
struct BroadcastTiling {
  uint32_t rank = 0;
};

template <class T, int constRank = -1, uint32_t* constDstShape = nullptr, uint32_t* constSrcShape = nullptr>
void GetBroadcastTilingInfo(uint32_t rank, const uint32_t* /*dstShape*/, const uint32_t* /*srcShape*/,
                            bool /*srcInnerPad*/, BroadcastTiling& tiling) {
  tiling.rank = rank;
}

template <class T, int constRank = -1, uint32_t* constDstShape = nullptr, uint32_t* constSrcShape = nullptr,
          bool constSrcInnerPad = false>
BELAY_API void Broadcast(const LocalTensor<T>& dst, const LocalTensor<T>& src, const uint32_t* dstShape,
                         const uint32_t* srcShape, BroadcastTiling* tiling) {
  belay::broadcast("Broadcast", sizeof(T), belay::region_of(dst), dstShape, belay::region_of(src), srcShape,
                   tiling->rank);
}
#endif

}  // namespace AscendC
