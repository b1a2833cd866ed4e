// The same kernel as the graph node ScaledAdd.

#include "graph/custom_op.h"
#include "kernel.h"
#include "register/op_impl_registry.h"

namespace ge {

REG_OP(ScaledAdd)
    .INPUT(x, TensorType({DT_FLOAT}))
    .INPUT(y, TensorType({DT_FLOAT}))
    .OUTPUT(z, TensorType({DT_FLOAT}))
    .REQUIRED_ATTR(alpha, Float)
    .OP_END_FACTORY_REG(ScaledAdd);

}  // namespace ge

namespace {

// A dimension that one side does not know yet takes the other's.
ge::graphStatus infer_shape(gert::InferShapeContext* context) {
  const gert::Shape& y = *context->GetInputShape(1);
  gert::Shape& z = *context->GetOutputShape(0) = *context->GetInputShape(0);
  if (z.GetDimNum() != y.GetDimNum()) return ge::GRAPH_FAILED;
  for (size_t axis = 0; axis < z.GetDimNum(); ++axis) {
    if (z[axis] == ge::UNKNOWN_DIM) z[axis] = y[axis];
    if (y[axis] != ge::UNKNOWN_DIM && y[axis] != z[axis]) return ge::GRAPH_FAILED;
  }
  return ge::GRAPH_SUCCESS;
}

class ScaledAdd : public ge::EagerExecuteOp {
 public:
  ge::graphStatus Execute(gert::EagerOpExecutionContext* context) override {
    const gert::Tensor& x = *context->GetInputTensor(0);
    const gert::Tensor& y = *context->GetInputTensor(1);
    const bool are_floats = x.GetDataType() == ge::DT_FLOAT && y.GetDataType() == ge::DT_FLOAT;
    if (!are_floats || x.GetStorageShape() != y.GetStorageShape()) return ge::GRAPH_FAILED;
    gert::Tensor* z = context->MallocOutputTensor(0, x.GetShape(), x.GetFormat(), ge::DT_FLOAT);
    if (z == nullptr) return ge::GRAPH_FAILED;
    // GetShapeSize counts elements, and GetSize bytes.
    launch_scaled_add(x.GetAddr(), y.GetAddr(), z->GetAddr(), *context->GetAttrs()->GetFloat(0),
                      x.GetShapeSize(), context->GetStream());
    return ge::GRAPH_SUCCESS;
  }
};

}  // namespace

IMPL_OP(ScaledAdd).InferShape(infer_shape);
REG_AUTO_MAPPING_OP(ScaledAdd);
