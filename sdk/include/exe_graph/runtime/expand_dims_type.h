#pragma once

#include "exe_graph/runtime/shape.h"
#include "graph/ge_error_codes.h"
#include "graph/types.h"

namespace gert {

// Where axes of length one are inserted to bring a shape up to its format's rank.
class ExpandDimsType {
 public:
  using AxisIndex = uint64_t;

  ExpandDimsType() = default;
  // One character for each axis of the result; '1' marks an inserted one.
  explicit ExpandDimsType(const ge::char_t* expand_dims_type);

  AxisIndex GetFullSize() const { return size_; }
  bool IsExpandIndex(AxisIndex index) const { return (mask_ >> index & 1) != 0; }
  void SetExpandIndex(AxisIndex index) { mask_ |= uint64_t{1} << index; }
  ge::graphStatus Expand(const Shape& shape, Shape& out_shape) const;
  ge::graphStatus Expand(Shape& shape) const { return Expand(Shape(shape), shape); }
  bool operator==(const ExpandDimsType& other) const { return size_ == other.size_ && mask_ == other.mask_; }

 private:
  uint64_t size_ = 0;
  uint64_t mask_ = 0;
};

}  // namespace gert
