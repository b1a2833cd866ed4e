#pragma once

#include <ATen/core/Tensor.h>

namespace belay::npu {

// Converts with the built-in Cast. False, and nothing done, if that does not take these tensors.
bool try_cast(const at::Tensor& source, const at::Tensor& destination);

}  // namespace belay::npu
