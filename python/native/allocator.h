#pragma once

#include <c10/core/Allocator.h>

#include "runtime/memory.h"

namespace belay::npu {

// One allocation of the runtime for each storage, so the checker knows every tensor's exact bounds.
// The memory is freed only after the work that was queued when its owner let go.
c10::DataPtr allocate_on(c10::DeviceIndex device, size_t bytes, Contents contents);

// Device memory that belongs to `owner`, which is let go in the same order.
c10::DataPtr hold(void* data, std::shared_ptr<void> owner, c10::DeviceIndex device);

// For storages on the current device.
c10::Allocator* device_allocator();
c10::Allocator* pinned_allocator();

// While it lives, what CPU kernels allocate on this thread is the device's memory, and can be adopted.
class HostAllocationsOn {
 public:
  explicit HostAllocationsOn(c10::DeviceIndex device);
  ~HostAllocationsOn();
  HostAllocationsOn(const HostAllocationsOn&) = delete;
  HostAllocationsOn& operator=(const HostAllocationsOn&) = delete;

 private:
  c10::DeviceIndex earlier_;
};

// Takes over what was allocated under HostAllocationsOn, and copies any other host memory.
c10::DataPtr adopt(c10::DataPtr& host, size_t bytes, c10::DeviceIndex device);

}  // namespace belay::npu
