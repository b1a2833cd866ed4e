#pragma once

#include "op_common/log/log.h"
#include "op_common/op_host/util/shape_util.h"

namespace Ops {
namespace Base {

// Axes may be negative. None at all leaves the shape as it is.
ge::graphStatus ReduceDims(const gert::Shape& shape, const std::vector<int64_t>& axes, bool keepDims,
                           gert::Shape& result);

template <class T>
ge::graphStatus ReduceDimsWithKeepDims(const gert::Shape* xShape, const T* axesDims, int32_t axesSize,
                                       gert::Shape* outputShape) {
  return ReduceDims(*xShape, std::vector<int64_t>(axesDims, axesDims + axesSize), true, *outputShape);
}

template <class T>
ge::graphStatus ReduceDimsWithoutKeepDims(const gert::Shape* xShape, const T* axesDims, int32_t axesSize,
                                          gert::Shape* outputShape) {
  return ReduceDims(*xShape, std::vector<int64_t>(axesDims, axesDims + axesSize), false, *outputShape);
}

template <class T>
ge::graphStatus ReduceDims(const gert::Shape* xShape, const gert::Tensor* axesTensor, int32_t axesSize,
                           bool keepDims, gert::Shape* outputShape) {
  const T* axes = axesTensor->GetData<T>();
  return ReduceDims(*xShape, std::vector<int64_t>(axes, axes + axesSize), keepDims, *outputShape);
}

// Input 0 is reduced along the axes in input 1. Attribute 0 says whether they are kept.
ge::graphStatus InferShape4Reduce(gert::InferShapeContext* context);

}  // namespace Base
}  // namespace Ops
