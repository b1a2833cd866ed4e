// The host side that the examples share.
#pragma once

#include <cstdio>
#include <vector>

#include "acl/acl.h"

struct Device {
  Device() {
    aclInit(nullptr);
    aclrtSetDevice(0);
    aclrtCreateStream(&stream);
  }
  Device(const Device&) = delete;
  ~Device() {
    aclrtDestroyStream(stream);
    aclrtResetDevice(0);
    aclFinalize();
  }

  aclrtStream stream = nullptr;
};

// Floats in global memory.
struct DeviceArray {
  explicit DeviceArray(size_t length) : length(length) {
    aclrtMalloc(reinterpret_cast<void**>(&data), bytes(), ACL_MEM_MALLOC_HUGE_FIRST);
  }
  DeviceArray(size_t length, size_t (*value)(size_t)) : DeviceArray(length) {
    std::vector<float> host(length);
    for (size_t i = 0; i < length; ++i) host[i] = value(i);
    aclrtMemcpy(data, bytes(), host.data(), bytes(), ACL_MEMCPY_HOST_TO_DEVICE);
  }
  DeviceArray(const DeviceArray&) = delete;
  ~DeviceArray() { aclrtFree(data); }

  size_t bytes() const { return length * sizeof(float); }

  // Says how many elements are as expected, and returns an exit status.
  int compare(const char* name, size_t (*expected)(size_t)) const {
    std::vector<float> host(length);
    aclrtMemcpy(host.data(), bytes(), data, bytes(), ACL_MEMCPY_DEVICE_TO_HOST);
    size_t right = 0;
    for (size_t i = 0; i < length; ++i) right += host[i] == expected(i);
    std::printf("%s: %zu of %zu results are right\n", name, right, length);
    return right == length ? 0 : 1;
  }

  size_t length;
  uint8_t* data = nullptr;
};
