#pragma once

#include <ATen/core/Tensor.h>
#include <c10/util/SmallVector.h>

namespace belay::npu {

// Lends device tensors to CPU kernels for one call. A view is a CPU tensor over the same bytes, or over the
// logical values of a private format. Views alias each other just as their tensors do.
class HostViews {
 public:
  explicit HostViews(c10::DeviceIndex device) : device_(device) {}

  // Any tensor that is not on the device is its own view.
  at::Tensor view(const at::Tensor& tensor, bool written);
  // Gives written tensors the sizes, and the storage, that the kernel left in their views.
  void write_back();
  // The device tensor for a result: the one that it views, a view of one, or a new one over its memory.
  at::Tensor result(const at::Tensor& host);

 private:
  struct StoragePair {
    c10::Storage device;
    c10::Storage host;
    const void* lent;  // Differs from the host's data if the kernel resized it.
    bool written;
  };
  struct TensorPair {
    at::Tensor device;
    at::Tensor host;
    bool written;
  };

  c10::Storage view(const c10::Storage& storage, bool written);
  c10::Storage device_storage_for(const c10::Storage& host);

  c10::DeviceIndex device_;
  c10::SmallVector<StoragePair, 4> storages_;
  c10::SmallVector<TensorPair, 4> tensors_;
};

// A row-major tensor on `storage`, on whichever device that is.
at::Tensor dense_tensor_on(c10::Storage storage, c10::ScalarType type, c10::IntArrayRef sizes);

}  // namespace belay::npu
