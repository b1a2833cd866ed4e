#pragma once

#include "belay/device/kernel.h"

namespace belay {

// Queues a kernel on an aclrtStream, or on the default stream if it is null, and returns an aclError.
// The kernel's description and `argument_bytes` of `arguments` are copied before it returns.
int launch_kernel(const Kernel& kernel, const Grid& grid, void* stream, const void* arguments,
                  size_t argument_bytes);

}  // namespace belay
