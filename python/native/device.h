#pragma once

#include <ATen/core/Tensor.h>
#include <c10/core/Stream.h>

#include "runtime/context.h"

namespace belay::npu {

constexpr c10::DeviceType kNpu = c10::DeviceType::PrivateUse1;

// -1 means the calling thread's current device.
c10::DeviceIndex resolve_device(c10::DeviceIndex device);

// Raises an error unless all the defined tensors are on one npu device.
c10::DeviceIndex common_device(const char* operation, c10::ArrayRef<at::Tensor> tensors);

Stream& stream_of(const c10::Stream& stream);
Stream& current_stream(c10::DeviceIndex device = -1);

// Finishes the current stream's work, so that the host may touch its tensors next. Raises a kernel's error.
void catch_up(c10::DeviceIndex device);

bool is_in_use();

}  // namespace belay::npu
