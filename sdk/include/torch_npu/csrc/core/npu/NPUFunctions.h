#pragma once

#include <c10/core/Device.h>

#include "acl/acl.h"

namespace c10_npu {

c10::DeviceIndex device_count() noexcept;
c10::DeviceIndex current_device();
void set_device(c10::DeviceIndex device);
void device_synchronize();

inline aclError GetDevice(int32_t* device) {
  *device = current_device();
  return ACL_SUCCESS;
}

inline aclError SetDevice(c10::DeviceIndex device) {
  set_device(device);
  return ACL_SUCCESS;
}

}  // namespace c10_npu
