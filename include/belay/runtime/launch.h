#pragma once

#include "belay/device/kernel.h"

namespace belay {

// Queues a kernel on an aclrtStream, or on the default stream if it is null, and returns an aclError.
// The kernel's description and `argument_bytes` of `arguments` are copied before it returns.
int launch_kernel(const Kernel& kernel, const Grid& grid, void* stream, const void* arguments,
                  size_t argument_bytes);

// Kernel code calls these as it is loaded, so that the host sees the right chip before any launch:
//   inline const bool registered = belay::register_architecture(belay::Arch{__NPU_ARCH__});
// BELAY_SOC comes first, then the first chip registered by name, then the first architecture.
bool register_architecture(Arch arch);
bool register_chip(const char* name);

}  // namespace belay
