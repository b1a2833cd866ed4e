#pragma once

#include <c10/core/DeviceGuard.h>
#include <c10/core/Stream.h>

#include "torch_npu/csrc/core/npu/NPUException.h"
#include "torch_npu/csrc/core/npu/NPUFunctions.h"

namespace c10_npu {

class NPUStream {
 public:
  explicit NPUStream(c10::Stream stream) : stream_(stream) {
    TORCH_CHECK(stream.device_type() == c10::DeviceType::PrivateUse1, stream, " is not an npu stream");
  }

  // The flag asks the vendor to empty its host-side task queue first. Belay has no such queue.
  aclrtStream stream(bool need_empty = true) const;
  operator aclrtStream() const { return stream(); }
  operator c10::Stream() const { return stream_; }
  c10::Stream unwrap() const { return stream_; }

  c10::Device device() const { return stream_.device(); }
  c10::DeviceType device_type() const { return stream_.device_type(); }
  c10::DeviceIndex device_index() const { return stream_.device_index(); }
  c10::StreamId id() const { return stream_.id(); }
  bool query() const { return stream_.query(); }
  void synchronize() const { stream_.synchronize(); }

  bool operator==(const NPUStream& other) const { return stream_ == other.stream_; }
  bool operator!=(const NPUStream& other) const { return stream_ != other.stream_; }

 private:
  c10::Stream stream_;
};

// -1 means the current device.
NPUStream getCurrentNPUStream(c10::DeviceIndex device = -1);
NPUStream getDefaultNPUStream(c10::DeviceIndex device = -1);
NPUStream getNPUStreamFromPool(c10::DeviceIndex device = -1);
void setCurrentNPUStream(NPUStream stream);

inline NPUStream getStreamFromPool(bool /*high_priority*/ = false, c10::DeviceIndex device = -1) {
  return getNPUStreamFromPool(device);
}

inline aclrtStream getCurrentNPUStreamNoWait(c10::DeviceIndex device = -1) {
  return getCurrentNPUStream(device).stream(false);
}

inline bool npuSynchronizeDevice(bool /*check_error*/ = true) {
  device_synchronize();
  return true;
}

}  // namespace c10_npu
