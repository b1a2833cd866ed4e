#include "belay/expression/fused.h"

#include "belay/operator/data_type.h"
#include "op_common/log/log.h"
#include "op_common/op_host/infershape_broadcast_util.h"
#include "support/error.h"

namespace belay {

Array array_of(const TensorView& view) {
  return {view.data, element_type(view.dtype), view.shape.GetDimNum(), &view.shape[0], &view.strides[0]};
}

bool check_broadcast(const OperatorCall& call) {
  using Ops::Base::ToString;
  constexpr size_t kMaxRank = 8;
  const TensorView& output = call.outputs.tensors[0];
  gert::Shape shape;
  for (const TensorView& input : call.inputs.tensors) {
    if (input.is_blocked() || output.is_blocked()) throw Error("a tensor in a blocked format cannot be used");
    if (!Ops::Base::BroadcastShape(&shape, &input.shape, &shape))
      throw Error("the shapes {} and {} do not broadcast", ToString(shape), ToString(input.shape));
  }
  if (shape != output.shape) {
    throw Error("the output has the shape {}, and the inputs broadcast to {}", ToString(output.shape),
                ToString(shape));
  }
  if (shape.GetDimNum() > kMaxRank)
    throw Error("the shape {} has more than {} axes", ToString(shape), kMaxRank);
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis) {
    if (shape[axis] > 1 && output.strides[axis] == 0 && shape.GetShapeSize() != 0)
      throw Error("the output has a stride of zero along axis {}", axis);
  }
  return true;
}

}  // namespace belay
