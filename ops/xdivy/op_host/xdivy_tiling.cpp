#include "../op_kernel/xdivy_tiling.h"

#include "log/log.h"
#include "op_host/infershape_broadcast_util.h"
#include "op_host/util/math_util.h"
#include "op_host/util/platform_util.h"

namespace Xdivy {
namespace {

using Ops::Base::CeilDiv;
using Ops::Base::ToString;

constexpr size_t kMaxRank = 8;

struct Axis {
  int64_t length;
  int64_t strides[kInputs];
};

// From the innermost out. Axes of length one go, and neighbours that both inputs walk as one become one.
std::vector<Axis> MergeAxes(const gert::Shape* const (&inputs)[kInputs], const gert::Shape& output) {
  std::vector<Axis> axes;
  int64_t steps[kInputs] = {1, 1};
  for (size_t depth = 1; depth <= output.GetDimNum(); ++depth) {
    Axis axis{output[output.GetDimNum() - depth], {}};
    if (axis.length == 1) continue;
    bool continues = !axes.empty();
    for (int i = 0; i < kInputs; ++i) {
      const size_t rank = inputs[i]->GetDimNum();
      const int64_t length = depth <= rank ? inputs[i]->GetDim(rank - depth) : 1;
      axis.strides[i] = length == 1 ? 0 : steps[i];
      steps[i] *= length;
      continues = continues && axis.strides[i] == axes.back().strides[i] * axes.back().length;
    }
    if (continues) {
      axes.back().length *= axis.length;
    } else {
      axes.push_back(axis);
    }
  }
  return axes;
}

template <int kRank>
ge::graphStatus Split(gert::TilingContext* context, std::vector<Axis> axes) {
  auto* tiling = context->GetTilingData<Tiling<kRank>>();
  OP_CHECK_NULL_WITH_CONTEXT(context, tiling);
  axes.resize(kRank, Axis{1, {}});
  for (int axis = 0; axis < kRank; ++axis) {
    tiling->lengths[axis] = axes[axis].length;
    for (int i = 0; i < kInputs; ++i) tiling->strides[i][axis] = axes[axis].strides[i];
  }

  // By UB: a tile takes whole axes while they fit, and as much of the next as does.
  const uint32_t bufferCount = (kInputs + 1) * kBuffersPerQueue;
  tiling->bufferBytes =
      Ops::Base::FloorAlign(Ops::Base::GetUbSize(context) / bufferCount, Ops::Base::GetVRegSize(context));
  int64_t room = tiling->bufferBytes / ge::GetSizeByDataType(context->GetInputDesc(0)->GetDataType());
  int split = 0;
  while (split + 1 < std::min(kRank, kCopyAxes) && axes[split].length <= room) room /= axes[split++].length;
  tiling->splitAxis = split;
  tiling->splitLength = std::min(room, axes[split].length);

  // By core: each takes a run of tiles.
  tiling->tiles = CeilDiv(axes[split].length, tiling->splitLength);
  for (int axis = split + 1; axis < kRank; ++axis) tiling->tiles *= axes[axis].length;
  context->SetBlockDim(std::min<int64_t>(tiling->tiles, Ops::Base::GetAivCoreNum(context)));
  context->SetTilingKey(GET_TPL_TILING_KEY(kRank));
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus Tile(gert::TilingContext* context) {
  const gert::Shape* const inputs[] = {&context->GetInputShape(0)->GetStorageShape(),
                                       &context->GetInputShape(1)->GetStorageShape()};
  const gert::Shape& output = context->GetOutputShape(0)->GetStorageShape();
  gert::Shape broadcast;
  OP_CHECK_IF(!Ops::Base::BroadcastShape(inputs[0], inputs[1], &broadcast),
              OP_LOGE(context, "x1 and x2 do not broadcast"), return ge::GRAPH_FAILED);
  OP_CHECK_IF(output != broadcast,
              OP_LOGE_FOR_INVALID_SHAPE(context, "y", ToString(output), ToString(broadcast)),
              return ge::GRAPH_FAILED);
  OP_CHECK_IF(output.GetDimNum() > kMaxRank,
              OP_LOGE_FOR_INVALID_SHAPEDIM(context, "y", output.GetDimNum(), "at most 8"),
              return ge::GRAPH_FAILED);

  const std::vector<Axis> axes = MergeAxes(inputs, output);
  return axes.size() <= 4 ? Split<4>(context, axes) : Split<8>(context, axes);
}

IMPL_OP_OPTILING(Xdivy).Tiling(Tile);

}  // namespace
}  // namespace Xdivy
