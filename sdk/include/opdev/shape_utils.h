// Shapes, formats and views.
#pragma once

#include "opdev/common_types.h"

namespace op {

void ToShape(const int64_t* dims, uint64_t dimNum, Shape& shape);
inline void ToShape(const ShapeVector& dims, Shape& shape) { ToShape(dims.data(), dims.size(), shape); }
inline ShapeVector ToShapeVector(const Shape& shape) { return {&shape[0], &shape[0] + shape.GetDimNum()}; }
inline void ToContiguousStrides(const Shape& shape, Strides& strides) {
  strides = ToShapeVector(belay::dense_view(nullptr, ge::DT_UNDEFINED, shape).strides);
}

bool BroadcastInferShape(const Shape& self, const Shape& other, Shape& broadcastShape);
inline bool CheckBroadcastShape(const Shape& self, const Shape& other) {
  Shape ignored;
  return BroadcastInferShape(self, other, ignored);
}

// acl numbers its formats as ge does.
inline Format ToOpFormat(aclFormat format) {
  return format == ACL_FORMAT_UNDEFINED ? ge::FORMAT_MAX : static_cast<Format>(format);
}
inline aclFormat ToAclFormat(Format format) { return static_cast<aclFormat>(format); }
inline Format GetPrimaryFormat(Format format) { return static_cast<Format>(ge::GetPrimaryFormat(format)); }
inline int32_t GetSubFormat(Format format) { return ge::GetSubFormat(format); }
bool IsPrivateFormat(Format format);

inline bool IsContiguous(const aclTensor* tensor) { return tensor == nullptr || tensor->view.is_dense(); }
// Whether the view stays within the storage.
bool Validate(const aclTensor* tensor);

inline ge::AscendString ToString(const Shape& shape) {
  return belay::list_text(&shape[0], shape.GetDimNum());
}
inline ge::AscendString ToString(const Strides& strides) {
  return belay::list_text(strides.data(), strides.size());
}
inline ge::AscendString ToString(Format format) { return ge::GetFormatName(format); }

}  // namespace op
