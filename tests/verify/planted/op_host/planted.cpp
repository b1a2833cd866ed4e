#include <algorithm>

#include "../op_kernel/planted_tiling.h"
#include "register/op_def_registry.h"

namespace {

ge::graphStatus InferShape(gert::InferShapeContext* context) {
  const int64_t bug = *context->GetAttrs()->GetInt(0);
  *context->GetOutputShape(0) = *context->GetInputShape(bug == kShapeFromSecondInput ? 1 : 0);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus Tile(gert::TilingContext* context) {
  const gert::Shape& x1 = context->GetInputShape(0)->GetStorageShape();
  const gert::Shape& x2 = context->GetInputShape(1)->GetStorageShape();
  if (x1 != x2 && (x2.GetShapeSize() != 1 || x2.GetDimNum() > x1.GetDimNum())) return ge::GRAPH_FAILED;

  auto& tiling = *context->GetTilingData<PlantedTiling>();
  const int64_t bug = tiling.bug = *context->GetAttrs()->GetInt(0);
  tiling.length = context->GetOutputShape(0)->GetStorageShape().GetShapeSize();
  if (bug == kLengthInSixteenBits) tiling.length = static_cast<uint16_t>(tiling.length);
  if (bug == kDividesByRank) tiling.length += 1 / (x1.GetDimNum() * tiling.length * 2);
  tiling.secondIsScalar = x1 != x2 && bug != kBroadcastNotNoticed;
  tiling.tileLength = bug == kTileTooLarge ? (tiling.length + 63) / 64 * 64 : 3000;
  tiling.tiles = (tiling.length + (bug == kTilesRoundedDown ? 0 : tiling.tileLength - 1)) / tiling.tileLength;
  tiling.tiles = std::max<int64_t>(tiling.tiles, 1);
  context->GetWorkspaceSizes(1)[0] = 64 * (bug == kWorkspaceTooSmall ? 16 : tiling.tiles);
  return context->SetBlockDim(std::min<int64_t>(tiling.tiles, 4));
}

}  // namespace

namespace ops {

class Planted : public OpDef {
 public:
  explicit Planted(const char* name) : OpDef(name) {
    Input("x1").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Input("x2").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Output("y").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Attr("bug").AttrType(OPTIONAL).Int(0);
    SetInferShape(::InferShape);
    AICore().SetTiling(Tile).AddConfig("ascend910b");
  }
};
OP_ADD(Planted);

}  // namespace ops
