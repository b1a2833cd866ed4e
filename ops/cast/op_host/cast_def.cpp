// y = x, in another dtype.

#include "../../elementwise/definition.h"
#include "op_host/infershape_elewise_util.h"

namespace ops {
namespace {

using namespace elementwise;

struct Cast : OpDef {
  explicit Cast(const char* name) : OpDef(name) {
    const Dtypes all = Numbers({ge::DT_BOOL, ge::DT_UINT16, ge::DT_UINT32, ge::DT_UINT64, ge::DT_HIFLOAT8,
                                ge::DT_FLOAT8_E4M3FN, ge::DT_FLOAT8_E5M2});
    Input("x").DataTypeList(all);
    Output("y").DataTypeList(all);
    Attr("dst_type").AttrType(REQUIRED).Int();
    SetInferShape(InferShape4Elewise);
    SetInferDataType([](gert::InferDataTypeContext* context) {
      return context->SetOutputDataType(0, static_cast<ge::DataType>(*context->GetAttrs()->GetInt(0)));
    });
    AddKernels<Store<half, Load<float, Placeholder::In0<float>>>>(AICore());
  }
};

void RunCast(const belay::OperatorCall& call) {
  convert(array_of(call.outputs.tensors[0]), array_of(call.inputs.tensors[0]));
}

const bool kFused = belay::register_fused("Cast", RunCast, belay::check_broadcast);

}  // namespace

OP_ADD(Cast);

}  // namespace ops
