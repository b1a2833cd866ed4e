#pragma once

#include <ATen/core/dispatch/Dispatcher.h>

#include <functional>

namespace belay::npu {

// True while the device's current stream is being captured into an NPUGraph.
bool is_capturing(c10::DeviceIndex device);

// Has each replay call `step` in its place among the captured kernels, on the thread that replays.
void capture_host_step(c10::DeviceIndex device, std::function<void()> step);

// Captures a call of an operator, and leaves results on the stack that hold no values until a replay.
void capture_call(const c10::OperatorHandle& op, torch::jit::Stack* stack, c10::Device device);

}  // namespace belay::npu
