// How a hand-written kernel walks the tiles of a BroadcastTilingData. An index counts elements along the axes
// outside the split one, and tiles along that.
#pragma once

#include "op_common/atvoss/broadcast/broadcast_base_struct.h"
#include "op_common/atvoss/util/placeholder.h"

namespace Ops::Base {

inline void BroadcastGetAxesIndices(int64_t* indices, int64_t tile, const int64_t* outputDims,
                                    int64_t ubSplitAxis, int64_t tiles) {
  for (int64_t axis = 0; axis < ubSplitAxis; ++axis) {
    tiles /= outputDims[axis];
    indices[axis] = tile / tiles;
    tile %= tiles;
  }
  indices[ubSplitAxis] = tile;
}

// Moves on to the next tile.
inline void BroadcastUpdateAxesIndices(int64_t* indices, const int64_t* outputDims, int64_t ubSplitAxis,
                                       int64_t ubOuter) {
  for (int64_t axis = ubSplitAxis; axis >= 0; indices[axis--] = 0) {
    if (++indices[axis] < (axis == ubSplitAxis ? ubOuter : outputDims[axis])) return;
  }
}

inline int64_t BroadcastGetGmOffset(const int64_t* indices, const int64_t* strides, int64_t ubSplitAxis,
                                    int64_t ubFormer) {
  int64_t offset = indices[ubSplitAxis] * ubFormer * strides[ubSplitAxis];
  for (int64_t axis = 0; axis < ubSplitAxis; ++axis) offset += indices[axis] * strides[axis];
  return offset;
}

#ifdef __NPU_ARCH__

// Copies an input's part of the tile to UB, broadcast.
template <class T>
BELAY_API void BroadcastNddmaWithoutLoop(const GlobalTensor<T>& input, const LocalTensor<T>& buffer,
                                         const int64_t* outputDims, const int64_t* outputStrides,
                                         const int64_t* inputStrides, const int64_t* indices,
                                         int64_t ubSplitAxis, int64_t shapeLen, int64_t ubSplitSize,
                                         int64_t ubFormer) {
  NdDmaParams<T, belay::kCopyAxes> copy{};
  for (int64_t loop = 0, axis = shapeLen - 1; loop < belay::kCopyAxes; ++loop, --axis) {
    copy.loopInfo.loopSize[loop] = axis < ubSplitAxis    ? 1
                                   : axis == ubSplitAxis ? ubSplitSize
                                                         : outputDims[axis];
    if (axis < ubSplitAxis) continue;
    copy.loopInfo.loopSrcStride[loop] = inputStrides[axis];
    copy.loopInfo.loopDstStride[loop] = outputStrides[axis];
  }
  DataCopy(buffer, input[BroadcastGetGmOffset(indices, inputStrides, ubSplitAxis, ubFormer)], copy);
}

// Belay's tiles never have more axes than one copy can walk.
template <class... Arguments>
BELAY_API void BroadcastNddmaWithLoop(const Arguments&... arguments) {
  BroadcastNddmaWithoutLoop(arguments...);
}

#endif

}  // namespace Ops::Base
