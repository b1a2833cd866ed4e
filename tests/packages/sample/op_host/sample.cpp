// Two operators that between them use every kind of port.

#include "op_common/log/log.h"
#include "register/op_def_registry.h"
#include "register/tilingdata_base.h"

namespace optiling {

BEGIN_TILING_DATA_DEF(Factors)
TILING_DATA_FIELD_DEF(float, scale);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(FactorsOp, Factors)

BEGIN_TILING_DATA_DEF(SampleTiling)
TILING_DATA_FIELD_DEF(uint8_t, unused);
TILING_DATA_FIELD_DEF_STRUCT(Factors, factors);
TILING_DATA_FIELD_DEF(uint32_t, length);
END_TILING_DATA_DEF;
REGISTER_TILING_DATA_CLASS(ScaledSum, SampleTiling)
REGISTER_TILING_DATA_CLASS(Prefix, SampleTiling)

static ge::graphStatus Save(gert::TilingContext* context, const SampleTiling& tiling) {
  gert::TilingData* data = context->GetRawTilingData();
  tiling.SaveToBuffer(data->GetData(), data->GetCapacity());
  data->SetDataSize(tiling.GetDataSize());
  return context->SetBlockDim(1);
}

static ge::graphStatus TileScaledSum(gert::TilingContext* context) {
  const float scale = *context->GetAttrs()->GetFloat(0);
  OP_CHECK_IF(scale == 0, OP_LOGE_FOR_INVALID_VALUE(context, "scale", "0", "anything else"),
              return ge::GRAPH_FAILED);
  SampleTiling tiling;
  tiling.factors.set_scale(scale);
  tiling.set_length(context->GetOutputShape(0)->GetStorageShape().GetShapeSize());
  context->SetTilingKey(scale < 0 ? 3 : context->GetOptionalInputShape(1) ? 2 : 1);
  context->SetNeedAtomic(true);
  context->GetWorkspaceSizes(1)[0] = (16 << 20) + 64;
  return Save(context, tiling);
}

static ge::graphStatus TilePrefix(gert::TilingContext* context) {
  SampleTiling tiling;
  tiling.set_length(*context->GetInputTensor(1)->GetData<int64_t>());
  return Save(context, tiling);
}

}  // namespace optiling

namespace ops {

// y = scale * sum(xs) + bias
class ScaledSum : public OpDef {
 public:
  explicit ScaledSum(const char* name) : OpDef(name) {
    Input("xs").ParamType(DYNAMIC).DataType({ge::DT_FLOAT, ge::DT_INT32}).FormatList({ge::FORMAT_ND});
    Input("bias").ParamType(OPTIONAL).Follow("xs").Scalar().To("xs");
    Attr("scale").AttrType(OPTIONAL).Float(1);
    Output("y").Follow("xs").InitValue(0);
    AICore().SetTiling(optiling::TileScaledSum).AddConfig("ascend910b");
  }
};
OP_ADD(ScaledSum);

// The positive ones among the first `count` elements.
class Prefix : public OpDef {
 public:
  explicit Prefix(const char* name) : OpDef(name) {
    Input("x").DataType({ge::DT_FLOAT}).Format({ge::FORMAT_ND});
    Input("count").DataType({ge::DT_INT64}).Format({ge::FORMAT_ND}).ValueDepend(REQUIRED);
    Output("y").Follow("x").OutputShapeDependOnCompute();
    AICore().SetTiling(optiling::TilePrefix).AddConfig("ascend910b");
  }
};
OP_ADD(Prefix);

}  // namespace ops
