#include "op_common/atvoss/util/manual_tiling.h"

#include <algorithm>

#include "belay/device/chip.h"
#include "expression/graph_axes.h"
#include "op_common/op_kernel/math_util.h"
#include "tiling_status.h"

namespace Ops::Base {
namespace {

using belay::dag::status_of;

// As operators' kernels name the schedules: one-dimensional, and by a single N-dimensional copy.
constexpr uint64_t kElementwiseKey = 100;
constexpr uint64_t kOneCopyKey = 1'000'100;

// The elements in a buffer, which make whole registers of the narrowest type.
template <class Params>
int64_t room_of(const Params& params) {
  const ComputeParams compute =
      params.computeMap.empty() ? ComputeParams() : params.computeMap.begin()->second;
  if (params.coreNum <= 0 || compute.minDtypeBits <= 0 || compute.bufferDivisor.empty() ||
      compute.bufferDivisor[0] <= 0)
    throw belay::Error("coreNum, minDtypeBits and bufferDivisor must be positive");
  const int64_t bytes = params.ubSize - (compute.extraSize.empty() ? 0 : compute.extraSize[0]);
  const int64_t room = FloorAlign<int64_t>(bytes * BITS_NUM / compute.bufferDivisor[0],
                                           belay::kRepeatBytes * BITS_NUM / compute.minDtypeBits);
  if (room <= 0) throw belay::Error("{} bytes of UB do not hold the buffers", bytes);
  return room;
}

struct Pieces {
  int64_t count, last;

  Pieces(int64_t total, int64_t each)
      : count(std::max<int64_t>(CeilDiv(total, each), 1)), last(total - (count - 1) * each) {}
};

}  // namespace

ge::graphStatus ElewiseTiling(const ElewiseTilingParams& params, ElewiseTilingData& data) {
  return status_of("ElewiseTiling", [&] {
    const int64_t room = room_of(params), total = params.shape.GetShapeSize();
    const int64_t each = std::max(CeilAlign(CeilDiv(total, params.coreNum), room), room);
    const Pieces blocks(total, each), former(each, room), tail(blocks.last, room);
    data = {total,      blocks.count, each,      room, former.count,
            tail.count, former.last,  tail.last, room, kElementwiseKey};
  });
}

ge::graphStatus BroadcastTiling(const BroadcastTilingParams& params, BroadcastTilingData& data) {
  return status_of("BroadcastTiling", [&] {
    if (params.outShape.GetShapeSize() <= 0) throw belay::Error("the output is empty");
    belay::GraphAxes space = belay::broadcast_axes(params.inShape, params.outShape);
    if (space.rank == 0) space.axes[space.rank++].length = 1;

    const size_t inputs = params.inShape.size();
    data.dims = data.strides = std::vector(inputs + 1, std::vector<int64_t>(space.rank));
    data.shapeLen = space.rank;
    for (int64_t place = data.shapeLen - 1, dense = 1; place >= 0; dense *= data.dims[inputs][place--]) {
      const belay::GraphAxes::Axis& axis = space.axes[data.shapeLen - 1 - place];
      for (size_t i = 0; i <= inputs; ++i) {
        data.strides[i][place] = i == inputs ? dense : axis.strides[i];
        data.dims[i][place] = data.strides[i][place] == 0 ? 1 : axis.length;
      }
    }

    data.elemNum = room_of(params);
    const belay::Tile tile = belay::tile_at(space, 0, data.elemNum, belay::kCopyAxes);
    data.ubSplitAxis = space.rank - tile.rank;
    data.ubFormer = tile.lengths[tile.rank - 1];
    const Pieces split(space.axes[tile.rank - 1].length, data.ubFormer);
    data.dimProductBeforeUbInner = data.ubOuter = split.count;
    data.ubTail = split.last;
    for (uint32_t axis = tile.rank; axis < space.rank; ++axis)
      data.dimProductBeforeUbInner *= space.axes[axis].length;

    data.blockFormer = CeilDiv(data.dimProductBeforeUbInner, params.coreNum);
    const Pieces blocks(data.dimProductBeforeUbInner, data.blockFormer);
    data.blockNum = blocks.count;
    data.blockTail = blocks.last;
    data.innerKey = kOneCopyKey;
  });
}

}  // namespace Ops::Base
