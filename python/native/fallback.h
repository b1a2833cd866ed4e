#pragma once

#include <ATen/core/dispatch/Dispatcher.h>

#include "belay/support/function_ref.h"

namespace belay::npu {

// Calls `change` on each tensor in an argument or a result, and gives the value with what it returns.
c10::IValue map_tensors(const c10::IValue& value, FunctionRef<at::Tensor(const at::Tensor&)> change);

// Runs PyTorch's CPU kernel on the device's memory, in place, once the current stream has caught up.
void run_on_cpu(const c10::OperatorHandle& op, torch::jit::Stack* stack);

}  // namespace belay::npu
