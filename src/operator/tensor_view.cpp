#include <algorithm>
#include <cstring>

#include "belay/operator/call.h"
#include "belay/operator/data_type.h"
#include "numerics/rearrange.h"
#include "operator/formats.h"
#include "support/error.h"

namespace belay {

bool TensorView::is_blocked() const { return !is_plain(format); }

bool TensorView::is_dense() const {
  if (is_blocked()) return true;
  int64_t step = 1;
  bool dense = true;
  for (size_t axis = shape.GetDimNum(); axis-- > 0;) {
    dense &= shape[axis] == 1 || strides[axis] == step;
    step *= shape[axis];
  }
  return dense || step == 0;
}

uint64_t TensorView::bytes() const {
  return std::max<int64_t>(ge::GetSizeInBytes(stored_shape().GetShapeSize(), dtype), 0);
}

std::pair<int64_t, int64_t> TensorView::extent() const {
  int64_t lowest = 0, highest = 0;
  for (size_t axis = 0; axis < shape.GetDimNum(); ++axis)
    (strides[axis] < 0 ? lowest : highest) += (shape[axis] - 1) * strides[axis];
  return {lowest, highest};
}

void TensorView::reshape(const gert::Shape& dense_shape) {
  shape = dense_shape;
  strides.SetDimNum(shape.GetDimNum());
  uint64_t step = 1;
  for (size_t axis = shape.GetDimNum(); axis-- > 0;) {
    strides[axis] = static_cast<int64_t>(step);
    step *= std::max<int64_t>(shape[axis], 1);
  }
}

TensorView dense_view(void* data, ge::DataType dtype, const gert::Shape& shape) {
  TensorView view{.data = data, .dtype = dtype};
  view.reshape(shape);
  return view;
}

TensorView host_view(const void* values, ge::DataType dtype, const gert::Shape& shape) {
  TensorView view = dense_view(nullptr, dtype, shape);
  const auto* first = static_cast<const std::byte*>(values);
  const auto copy = std::make_shared<std::vector<std::byte>>(first, first + view.bytes());
  view.data = copy->data();
  view.host_copy = copy;
  return view;
}

void copy_view(const TensorView& to, const TensorView& from) {
  if (from.bytes() == 0) return;
  if (to.is_dense() && from.is_dense()) {
    std::memcpy(to.data, from.data, from.bytes());
    return;
  }
  if (bits_of(from.dtype) % 8 != 0) throw Error("a tensor of {} must be contiguous", name_of(from.dtype));

  const int64_t element = bits_of(from.dtype) / 8;
  Rearrangement copy(element);
  for (size_t axis = from.shape.GetDimNum(); axis-- > 0;) {
    if (copy.axes().size() == Rearrangement::kMaxAxes)
      throw Error("a tensor may be strided along at most {} axes", Rearrangement::kMaxAxes);
    copy.along(from.shape[axis], to.strides[axis] * element, from.strides[axis] * element);
  }
  copy.run(static_cast<std::byte*>(to.data), static_cast<const std::byte*>(from.data));
}

}  // namespace belay
