#include "../op_kernel/my_operator_tiling.h"

#include <algorithm>

#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace {

// Axis 0 is the innermost. A shape has length 1 along the axes that it lacks.
int64_t LengthOf(const gert::Shape& shape, size_t axis) {
  return axis < shape.GetDimNum() ? shape.GetDim(shape.GetDimNum() - 1 - axis) : 1;
}

bool Broadcast(const gert::Shape& a, const gert::Shape& b, gert::Shape& result) {
  result.SetDimNum(0);
  for (size_t axis = std::max(a.GetDimNum(), b.GetDimNum()); axis-- > 0;) {
    const int64_t first = LengthOf(a, axis);
    const int64_t second = LengthOf(b, axis);
    if (first != second && first != 1 && second != 1) return false;
    result.AppendDim(first == 1 ? second : first);
  }
  return true;
}

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  return Broadcast(*context->GetInputShape(0), *context->GetInputShape(1), *context->GetOutputShape(0))
             ? ge::GRAPH_SUCCESS
             : ge::GRAPH_FAILED;
}

ge::graphStatus Tile(gert::TilingContext* context) {
  const gert::Shape inputs[] = {context->GetInputShape(0)->GetStorageShape(),
                                context->GetInputShape(1)->GetStorageShape()};
  gert::Shape shape;
  if (!Broadcast(inputs[0], inputs[1], shape) || shape != context->GetOutputShape(0)->GetStorageShape() ||
      shape.GetDimNum() > kMaxRank) {
    return ge::GRAPH_FAILED;
  }
  auto* tiling = context->GetTilingData<MyOperatorTiling>();
  tiling->rank = std::max<int32_t>(shape.GetDimNum(), 1);
  tiling->alpha = *context->GetAttrs()->GetFloat(0);
  for (int input = 0; input < kInputs; ++input) {
    int64_t stride = 1;
    for (int axis = 0; axis < tiling->rank; ++axis) {
      const int64_t length = LengthOf(inputs[input], axis);
      tiling->strides[input][axis] = length == 1 ? 0 : stride;
      stride *= length;
    }
  }
  for (int axis = 0; axis < tiling->rank; ++axis) tiling->lengths[axis] = LengthOf(shape, axis);
  tiling->tiles = tiling->tilesPerRow = (tiling->lengths[0] + kTileLength - 1) / kTileLength;
  for (int axis = 1; axis < tiling->rank; ++axis) tiling->tiles *= tiling->lengths[axis];

  const int64_t cores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
  return context->SetBlockDim(std::max<int64_t>(std::min(tiling->tiles, cores), 1));
}

}  // namespace

IMPL_OP(MyOperator).InferShape(InferShape).Tiling(Tile);
