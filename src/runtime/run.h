#pragma once

#include "belay/device/kernel.h"
#include "device/mapped_memory.h"

namespace belay {

// Runs a kernel now, on the calling thread and the pool, under the observers that the settings ask for. Every
// launch comes through here. Throws a StatusError if the kernel cannot be launched or has an error.
void run_kernel_now(const Kernel& kernel, const Grid& grid, const void* arguments,
                    HostMemory host_memory = HostMemory::Refused);

}  // namespace belay
