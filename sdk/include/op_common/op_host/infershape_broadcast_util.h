#pragma once

#include "exe_graph/runtime/infer_shape_context.h"
#include "op_common/op_host/util/shape_util.h"

namespace Ops {
namespace Base {

// NumPy's rule, with unknown dimensions and ranks. The result may be one of the operands.
bool BroadcastShape(const gert::Shape* in1Shape, const gert::Shape* in2Shape, gert::Shape* outShape);
bool BroadcastShape(const std::vector<const gert::Shape*>& inShapes, gert::Shape* outShape);

// Output 0 is the broadcast of the first two inputs, or of the first `inputNum`.
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context);
ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputNum);

}  // namespace Base
}  // namespace Ops
