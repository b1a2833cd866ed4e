#pragma once

#include <ATen/core/Tensor.h>

#include "numerics/tiled_layout.h"
#include "runtime/memory.h"

namespace belay::npu {

// A storage in a tiled format. Its tensors' strides describe the row-major logical values, which exist only
// while they are unpacked; data_ptr() is the tiled memory, for kernels that expect it.
class PrivateStorage final : public c10::StorageImpl {
 public:
  PrivateStorage(TiledLayout layout, c10::IntArrayRef sizes, c10::DeviceIndex device, Contents contents);

  const TiledLayout& layout() const { return layout_; }
  bool is_whole(const at::Tensor& tensor) const { return tensor.sizes() == sizes_ && tensor.is_contiguous(); }
  // Host memory as large as the storage, which starts with the logical values.
  c10::DataPtr unpack() const;
  void pack(const void* logical) { layout_.pack(logical, mutable_data()); }

 private:
  TiledLayout layout_;
  std::vector<int64_t> sizes_;
};

// Null for an ordinary storage.
inline PrivateStorage* private_storage(const c10::Storage& storage) {
  return storage.resizable() ? nullptr : dynamic_cast<PrivateStorage*>(storage.unsafeGetStorageImpl());
}

// `format` is an aclFormat, tiled or plain.
at::Tensor empty_in_format(c10::IntArrayRef sizes, const c10::TensorOptions& options, int64_t format,
                           Contents contents);

// Copies straight between a whole tiled tensor and a dense one like it. False if they are any other pair.
bool try_change_format(const at::Tensor& source, const at::Tensor& destination);

}  // namespace belay::npu
