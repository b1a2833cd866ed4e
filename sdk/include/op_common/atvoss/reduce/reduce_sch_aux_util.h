// The loops that a tiling key stands for, for operators that schedule their own reduction.
#pragma once

#include "op_common/atvoss/reduce/reduce_util.h"

namespace Ops::Base::ReduceOpTmpl {

// Each loop is an axis of the pattern, from the outermost in, and the last of a list is cut into tiles.
// Cores share the outer loops. If any of those is reduced, loopRAxis holds all of them, the kept ones first.
struct ReduceSchLoopInfo {
  int32_t patternID, innerPatternID;
  int32_t loopACount, loopRCount, loopInnerACount, loopInnerRCount;
  int32_t loopAAxis[MAX_DIM], loopRAxis[MAX_DIM], loopInnerAAxis[MAX_DIM], loopInnerRAxis[MAX_DIM];
};

// Each parameter is two numbers: its tens and its units.
template <int32_t pattern, int32_t loops, int32_t innerLoops>
constexpr ReduceSchLoopInfo GetSchLoopInfo() {
  ReduceSchLoopInfo info{pattern / 10, pattern % 10,    loops / 10,
                         loops % 10,   innerLoops / 10, innerLoops % 10};
  for (int32_t i = 0; i < MAX_DIM; ++i) {
    info.loopAAxis[i] = 2 * i;
    info.loopRAxis[i] = i < info.loopACount ? 2 * i : 2 * (i - info.loopACount) + 1;
    info.loopInnerAAxis[i] = 2 * (info.loopACount + i);
    info.loopInnerRAxis[i] = 2 * i + 1;
  }
  return info;
}

template <const ReduceSchLoopInfo* info>
constexpr bool IsBlockCutA() {
  return info->loopRCount == 0;
}

template <const ReduceSchLoopInfo* info>
constexpr bool IsLoopSpliteAAxis(int32_t axis) {
  return axis == 2 * (info->loopACount + info->loopInnerACount - 1);
}

template <const ReduceSchLoopInfo* info>
constexpr bool IsLoopSpliteRAxis(int32_t axis) {
  return axis == 2 * (IsBlockCutA<info>() ? info->loopInnerRCount : info->loopRCount - info->loopACount) - 1;
}

// Below, `tile[axis].stride` is the tile's length along the axis.
template <const ReduceSchLoopInfo* info, int32_t axis, class Piece, class Tiling>
uint64_t GetBurstLen(const Piece* tile, const Tiling*) {
  return tile[axis].stride;
}

template <const ReduceSchLoopInfo* info, class Piece, class Tiling>
uint64_t GetRepeatStride(int32_t axis, const Piece* tile, const Tiling* tiling, uint64_t& stride) {
  stride = tiling->stride[axis];
  return tile[axis].stride;
}

// The results for each step of the innermost shared loop over kept elements.
template <const ReduceSchLoopInfo* info, bool tailIsA, int32_t rank, class Piece>
uint64_t CaculateInnerA(const Piece* tile) {
  uint64_t count = 1;
  for (int32_t axis = 2 * info->loopACount; axis < rank; axis += 2) count *= tile[axis].stride;
  return count;
}

}  // namespace Ops::Base::ReduceOpTmpl
