// The shape functions that operators share.

#include "op_common/op_host/infershape_broadcast_util.h"
#include "op_common/op_host/infershape_elewise_util.h"
#include "op_common/op_host/infershape_reduce_util.h"
#include "op_common/op_host/util/const_util.h"

namespace Ops::Base {
namespace {

// The length `from_end` axes before the last. Missing leading axes have length one.
int64_t trailing_dim(const gert::Shape& shape, size_t from_end) {
  return from_end < shape.GetDimNum() ? shape[shape.GetDimNum() - 1 - from_end] : 1;
}

}  // namespace

bool IsUnknownRank(const gert::Shape& shape) {
  return shape.GetDimNum() == 1 && shape[0] == ge::UNKNOWN_DIM_NUM;
}

bool IsUnknownShape(const gert::Shape& shape) {
  return std::count(&shape[0], &shape[0] + shape.GetDimNum(), ge::UNKNOWN_DIM) != 0;
}

void SetUnknownRank(gert::Shape& shape) { shape = {ge::UNKNOWN_DIM_NUM}; }

void SetUnknownShape(int64_t rank, gert::Shape& shape) {
  shape.SetScalar();
  for (int64_t axis = 0; axis < rank; ++axis) shape.AppendDim(ge::UNKNOWN_DIM);
}

bool GetConstIntToShape(const gert::ExtendedKernelContext* context, int64_t inputIdx, gert::Shape& shape) {
  const gert::Tensor* tensor = context->GetInputTensor(inputIdx);
  if (tensor == nullptr || (tensor->GetAddr() == nullptr && tensor->GetShapeSize() != 0)) return false;
  switch (tensor->GetDataType()) {
    case ge::DT_INT32:
      return GetValueToShape<int32_t>(tensor, shape), true;
    case ge::DT_UINT32:
      return GetValueToShape<uint32_t>(tensor, shape), true;
    case ge::DT_INT64:
    case ge::DT_UINT64:
      return GetValueToShape<int64_t>(tensor, shape), true;
    default:
      return false;
  }
}

bool BroadcastShape(const gert::Shape* in1Shape, const gert::Shape* in2Shape, gert::Shape* outShape) {
  if (IsUnknownRank(*in1Shape) || IsUnknownRank(*in2Shape)) {
    SetUnknownRank(*outShape);
    return true;
  }
  gert::Shape result;
  for (size_t from_end = std::max(in1Shape->GetDimNum(), in2Shape->GetDimNum()); from_end-- > 0;) {
    const int64_t a = trailing_dim(*in1Shape, from_end);
    const int64_t b = trailing_dim(*in2Shape, from_end);
    // An unknown length can only be one or the other's, so it gives way to every length but one.
    const bool a_gives_way = a == 1 || (a == ge::UNKNOWN_DIM && b != 1);
    if (!a_gives_way && a != b && b != 1 && b != ge::UNKNOWN_DIM) return false;
    result.AppendDim(a_gives_way ? b : a);
  }
  *outShape = result;
  return true;
}

bool BroadcastShape(const std::vector<const gert::Shape*>& inShapes, gert::Shape* outShape) {
  gert::Shape result;
  for (const gert::Shape* shape : inShapes) {
    if (shape == nullptr || !BroadcastShape(&result, shape, &result)) return false;
  }
  *outShape = result;
  return true;
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context) {
  return InferShape4Broadcast(context, 2);
}

ge::graphStatus InferShape4Broadcast(gert::InferShapeContext* context, size_t inputNum) {
  std::vector<const gert::Shape*> inputs;
  for (size_t i = 0; i < inputNum; ++i) {
    OP_CHECK_NULL_WITH_CONTEXT(context, context->GetInputShape(i));
    inputs.push_back(context->GetInputShape(i));
  }
  OP_CHECK_NULL_WITH_CONTEXT(context, context->GetOutputShape(0));
  if (BroadcastShape(inputs, context->GetOutputShape(0))) return ge::GRAPH_SUCCESS;
  OP_LOGE(context, "the shapes %s do not broadcast", ToString(inputs).c_str());
  return ge::GRAPH_FAILED;
}

ge::graphStatus InferShape4Elewise(gert::InferShapeContext* context) {
  OP_CHECK_NULL_WITH_CONTEXT(context, context->GetInputShape(0));
  for (size_t i = 0; i < context->GetOutputsNum(); ++i)
    *context->GetOutputShape(i) = *context->GetInputShape(0);
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus ReduceDims(const gert::Shape& shape, const std::vector<int64_t>& axes, bool keepDims,
                           gert::Shape& result) {
  const auto rank = static_cast<int64_t>(shape.GetDimNum());
  const int64_t axis_count = std::max<int64_t>(rank, 1);  // A scalar may be reduced along axis 0.
  uint64_t reduced = 0;
  for (int64_t axis : axes) {
    if (axis < -axis_count || axis >= axis_count) {
      OP_LOGE("ReduceDims", "%s has no axis %" PRId64, ToString(shape).c_str(), axis);
      return ge::GRAPH_FAILED;
    }
    reduced |= uint64_t{1} << (axis + axis_count) % axis_count;
  }
  gert::Shape kept;
  for (int64_t axis = 0; axis < rank; ++axis) {
    const bool is_reduced = reduced >> axis & 1;
    if (!is_reduced || keepDims) kept.AppendDim(is_reduced ? 1 : shape[axis]);
  }
  result = kept;
  return ge::GRAPH_SUCCESS;
}

ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context) {
  const gert::Shape* input = context->GetInputShape(0);
  gert::Shape* output = context->GetOutputShape(0);
  const bool* keep_dims = context->GetAttrs()->GetBool(0);
  OP_CHECK_NULL_WITH_CONTEXT(context, input);
  OP_CHECK_NULL_WITH_CONTEXT(context, output);
  OP_CHECK_NULL_WITH_CONTEXT(context, keep_dims);
  gert::Shape axes;
  if (IsUnknownRank(*input) || !GetConstIntToShape(context, 1, axes)) {
    SetUnknownRank(*output);
    return ge::GRAPH_SUCCESS;
  }
  return ReduceDims(*input, {&axes[0], &axes[0] + axes.GetDimNum()}, *keep_dims, *output);
}

}  // namespace Ops::Base
