#pragma once

#include <ATen/core/dispatch/Dispatcher.h>

namespace belay::npu {

// Runs PyTorch's CPU kernel on the device's memory, in place, once the current stream has caught up.
void run_on_cpu(const c10::OperatorHandle& op, torch::jit::Stack* stack);

}  // namespace belay::npu
