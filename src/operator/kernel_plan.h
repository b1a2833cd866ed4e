#pragma once

#include "operator/device_buffer.h"
#include "operator/target.h"

namespace belay {

// A tiled call: all that its launch needs apart from the tensors' addresses.
struct KernelPlan {
  const Target& target;
  const Kernel& kernel;
  Grid grid;
  int device;
  DeviceBuffer tiling;
  size_t combination;
  bool fills_outputs;  // With their InitValue.
};

// Gives the kernel dense tensors in device memory, runs it, and puts the results where the caller wants them.
void run_kernel_plan(const KernelPlan& plan, OperatorCall& call, void* workspace, uint64_t workspace_bytes);

}  // namespace belay
