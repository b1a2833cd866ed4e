#pragma once

#include <ATen/core/Tensor.h>

#include "belay/operator/call.h"

namespace belay::npu {

gert::Shape shape_of(c10::IntArrayRef sizes);
c10::DimVector sizes_of(const TensorView& view);

// A tensor as Belay's operators take it. The values of a CPU tensor are copied.
TensorView view_of(const at::Tensor& tensor);

// A dense tensor with the view's type and shape, on an npu or the meta device.
at::Tensor empty_for(const TensorView& view, c10::Device device, bool will_be_filled);

// The same over memory that is already filled.
at::Tensor tensor_over(const TensorView& view, c10::DataPtr data);

}  // namespace belay::npu
