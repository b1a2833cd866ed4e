#include <algorithm>
#include <cstring>

#include "belay/operator/call.h"
#include "belay/operator/data_type.h"
#include "operator/formats.h"
#include "support/error.h"

namespace belay {
namespace {

// One axis of a copy, with its steps in bytes.
struct Axis {
  int64_t length;
  int64_t to_step;
  int64_t from_step;
};

template <size_t kBytes>
void copy_spaced(std::byte* to, const std::byte* from, const Axis& axis) {
  for (int64_t i = 0; i < axis.length; ++i)
    std::memcpy(to + i * axis.to_step, from + i * axis.from_step, kBytes);
}

// `run` bytes lie together on both sides.
void copy_along(std::byte* to, const std::byte* from, const Axis* axis, const Axis* end, size_t run) {
  if (axis == end) {
    std::memcpy(to, from, run);
    return;
  }
  if (axis + 1 == end) {
    if (run == 1) return copy_spaced<1>(to, from, *axis);
    if (run == 2) return copy_spaced<2>(to, from, *axis);
    if (run == 4) return copy_spaced<4>(to, from, *axis);
    if (run == 8) return copy_spaced<8>(to, from, *axis);
  }
  for (int64_t i = 0; i < axis->length; ++i) {
    copy_along(to + i * axis->to_step, from + i * axis->from_step, axis + 1, end, run);
  }
}

}  // namespace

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
  std::vector<Axis> axes;
  for (size_t axis = 0; axis < from.shape.GetDimNum(); ++axis) {
    if (from.shape[axis] != 1)
      axes.push_back({from.shape[axis], to.strides[axis] * element, from.strides[axis] * element});
  }
  int64_t run = element;
  for (; !axes.empty() && axes.back().to_step == run && axes.back().from_step == run; axes.pop_back()) {
    run *= axes.back().length;
  }
  copy_along(static_cast<std::byte*>(to.data), static_cast<const std::byte*>(from.data), axes.data(),
             axes.data() + axes.size(), run);
}

}  // namespace belay
