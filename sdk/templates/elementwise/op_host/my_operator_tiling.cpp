#include "../op_kernel/my_operator_tiling.h"

#include <algorithm>

#include "register/op_impl_registry.h"
#include "tiling/platform/platform_ascendc.h"

namespace {

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  *context->GetOutputShape(0) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus Tile(gert::TilingContext* context) {
  const gert::Shape& shape = context->GetOutputShape(0)->GetStorageShape();
  for (int input = 0; input < kInputs; ++input) {
    if (context->GetInputShape(input)->GetStorageShape() != shape) return ge::GRAPH_FAILED;
  }
  auto* tiling = context->GetTilingData<MyOperatorTiling>();
  tiling->length = shape.GetShapeSize();
  tiling->alpha = *context->GetAttrs()->GetFloat(0);

  const int64_t tiles = (tiling->length + kTileLength - 1) / kTileLength;
  const int64_t cores = platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
  return context->SetBlockDim(std::max<int64_t>(std::min(tiles, cores), 1));
}

}  // namespace

IMPL_OP(MyOperator).InferShape(InferShape).Tiling(Tile);
