// Add, Sub, Mul and Div, with broadcasting, and Cast.

#include "belay/expression/fused.h"
#include "op_host/infershape_broadcast_util.h"
#include "op_host/infershape_elewise_util.h"
#include "register/op_def_registry.h"

namespace ops {
namespace {

using belay::Arithmetic;
using Dtypes = std::vector<ge::DataType>;

Dtypes Joined(Dtypes first, const Dtypes& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Dtypes Numbers() {
  return {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_BF16,  ge::DT_DOUBLE,    ge::DT_INT8,      ge::DT_UINT8,
          ge::DT_INT16, ge::DT_INT32,   ge::DT_INT64, ge::DT_COMPLEX32, ge::DT_COMPLEX64, ge::DT_COMPLEX128};
}

// Both inputs have one dtype, or one is fp32 and the other a 16-bit float.
template <Arithmetic op>
class Binary : public OpDef {
 public:
  explicit Binary(const char* name) : OpDef(name) {
    const bool takesBools = op == Arithmetic::Add || op == Arithmetic::Mul;
    const Dtypes same = takesBools ? Joined(Numbers(), {ge::DT_BOOL}) : Numbers();
    Input("x1").DataType(Joined(same, {ge::DT_FLOAT16, ge::DT_FLOAT, ge::DT_BF16, ge::DT_FLOAT}));
    Input("x2").DataType(Joined(same, {ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_FLOAT, ge::DT_BF16}));
    Output("y").DataType(Joined(same, Dtypes(4, ge::DT_FLOAT)));
    SetInferShape(Ops::Base::InferShape4Broadcast);
  }
};

using Add = Binary<Arithmetic::Add>;
using Sub = Binary<Arithmetic::Sub>;
using Mul = Binary<Arithmetic::Mul>;
using Div = Binary<Arithmetic::Div>;

class Cast : public OpDef {
 public:
  explicit Cast(const char* name) : OpDef(name) {
    const Dtypes all = Joined(Numbers(), {ge::DT_BOOL, ge::DT_UINT16, ge::DT_UINT32, ge::DT_UINT64,
                                          ge::DT_HIFLOAT8, ge::DT_FLOAT8_E4M3FN, ge::DT_FLOAT8_E5M2});
    Input("x").DataTypeList(all);
    Output("y").DataTypeList(all);
    Attr("dst_type").AttrType(REQUIRED).Int();
    SetInferShape(Ops::Base::InferShape4Elewise);
    SetInferDataType([](gert::InferDataTypeContext* context) {
      return context->SetOutputDataType(0, static_cast<ge::DataType>(*context->GetAttrs()->GetInt(0)));
    });
  }
};

void RunCast(const belay::OperatorCall& call) {
  convert(array_of(call.outputs.tensors[0]), array_of(call.inputs.tensors[0]));
}

const bool kFused = belay::register_arithmetic<Arithmetic::Add>("Add") &&
                    belay::register_arithmetic<Arithmetic::Sub>("Sub") &&
                    belay::register_arithmetic<Arithmetic::Mul>("Mul") &&
                    belay::register_arithmetic<Arithmetic::Div>("Div") &&
                    belay::register_fused("Cast", RunCast, belay::check_broadcast);

}  // namespace

OP_ADD(Add);
OP_ADD(Sub);
OP_ADD(Mul);
OP_ADD(Div);
OP_ADD(Cast);

}  // namespace ops
