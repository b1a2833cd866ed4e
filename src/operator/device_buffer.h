#pragma once

#include <memory>

#include "runtime/memory.h"

namespace belay {

struct DeviceDeleter {
  void operator()(std::byte* address) const { free_device(address, Reuse::AtOnce); }
};

// Device memory that Belay holds for itself. It must outlive the work that uses it.
using DeviceBuffer = std::unique_ptr<std::byte, DeviceDeleter>;

inline DeviceBuffer allocate_buffer(int device, uint64_t bytes, Contents contents = Contents::Poison) {
  return DeviceBuffer(allocate_device(device, std::max<uint64_t>(bytes, 1), Padding::Pool, contents));
}

}  // namespace belay
