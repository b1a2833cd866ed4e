#include "../op_kernel/graphs.h"

#include "../op_kernel/mean_square_key.h"
#include "atvoss/broadcast/broadcast_tiling.h"
#include "atvoss/elewise/elewise_tiling.h"
#include "atvoss/reduce/reduce_tiling.h"
#include "register/op_def_registry.h"

namespace ops {

static ge::graphStatus TileBlend(gert::TilingContext* context) {
  BroadcastBaseTiling<BlendGraph<half>::Dag> tiling(context);
  tiling.SetScalar(*context->GetAttrs()->GetFloat(0));
  return tiling.DoTiling();
}

static ge::graphStatus TileSquares(gert::TilingContext* context) {
  OP_LOGD("A message may come without a source");
  ElewiseBaseTiling tiling(context);
  const ge::graphStatus status = tiling.DoTiling32B<SquaresGraph>();
  tiling.SetScalar<int32_t>(*context->GetAttrs()->GetInt(0));
  return status;
}

static ge::graphStatus TileMeanSquare(gert::TilingContext* context) {
  ReduceOpInputParam input;
  ReduceTilingKey key;
  ReduceOpTmpl::GetInputParam(context, input, 0);
  const auto* axes = context->GetAttrs()->GetListInt(0);
  input.axes.assign(axes->GetData(), axes->GetData() + axes->GetSize());
  const ge::graphStatus status = Tiling4ReduceOp<MeanSquareGraph>(context, input, key);
  uint64_t number = 0;
  GEN_REDUCE_TILING_KEY(number, key);
  context->SetTilingKey(number);
  return status;
}

struct Blend : OpDef {
  explicit Blend(const char* name) : OpDef(name) {
    Input("x1").DataType({ge::DT_FLOAT, ge::DT_FLOAT16});
    Input("x2").Follow("x1", FollowType::DTYPE);
    Attr("scale").Float();
    Output("y").Follow("x1", FollowType::DTYPE);
    AICore().SetTiling(TileBlend).AddConfig("ascend950");
  }
};
OP_ADD(Blend);

struct Squares : OpDef {
  explicit Squares(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT});
    Attr("excess").Int();
    Output("y").DataType({ge::DT_FLOAT});
    AICore().SetTiling(TileSquares).AddConfig("ascend950");
  }
};
OP_ADD(Squares);

struct MeanSquare : OpDef {
  explicit MeanSquare(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT});
    Attr("axes").ListInt();
    Output("y").DataType({ge::DT_FLOAT});
    AICore().SetTiling(TileMeanSquare).AddConfig("ascend950");
  }
};
OP_ADD(MeanSquare);

}  // namespace ops
