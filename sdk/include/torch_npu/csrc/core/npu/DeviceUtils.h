#pragma once

#include <ATen/core/Tensor.h>

#include "torch_npu/csrc/core/npu/NPUFunctions.h"

namespace torch_npu {
namespace utils {

inline c10::DeviceType get_npu_device_type() { return c10::DeviceType::PrivateUse1; }

inline bool is_npu(const at::Device& device) { return device.is_privateuseone(); }
inline bool is_npu(const at::TensorOptions& options) { return is_npu(options.device()); }
inline bool is_npu(const at::Tensor& tensor) { return tensor.defined() && is_npu(tensor.device()); }

inline void torch_check_npu(const at::Tensor& tensor) {
  TORCH_CHECK(is_npu(tensor), "expected a tensor on npu, and this one is on ", tensor.device());
}

}  // namespace utils
}  // namespace torch_npu
