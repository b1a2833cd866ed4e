#include "host_views.h"

#include <c10/core/CPUAllocator.h>

#include "allocator.h"
#include "device.h"
#include "formats.h"

namespace belay::npu {
namespace {

void copy_geometry(const at::Tensor& to, const at::Tensor& from) {
  to.unsafeGetTensorImpl()->set_sizes_and_strides(from.sizes(), from.strides(), from.storage_offset());
}

at::Tensor tensor_on(c10::Storage storage, const at::Tensor& model) {
  at::Tensor tensor = dense_tensor_on(std::move(storage), model.scalar_type(), {0});
  copy_geometry(tensor, model);
  tensor._set_conj(model.is_conj());
  tensor._set_neg(model.is_neg());
  return tensor;
}

}  // namespace

at::Tensor dense_tensor_on(c10::Storage storage, c10::ScalarType type, c10::IntArrayRef sizes) {
  const c10::DispatchKeySet keys(storage.device_type() == kNpu ? c10::DispatchKey::PrivateUse1
                                                               : c10::DispatchKey::CPU);
  at::Tensor tensor =
      at::detail::make_tensor<c10::TensorImpl>(std::move(storage), keys, c10::scalarTypeToTypeMeta(type));
  tensor.unsafeGetTensorImpl()->set_sizes_contiguous(sizes);
  return tensor;
}

at::Tensor HostViews::view(const at::Tensor& tensor, bool written) {
  if (!tensor.defined() || !tensor.is_privateuseone()) return tensor;
  c10::Storage storage = view(tensor.storage(), written);
  for (TensorPair& pair : tensors_) {
    if (!pair.device.is_same(tensor)) continue;
    pair.written |= written;
    return pair.host;
  }
  tensors_.push_back({tensor, tensor_on(std::move(storage), tensor), written});
  return tensors_.back().host;
}

c10::Storage HostViews::view(const c10::Storage& storage, bool written) {
  for (StoragePair& pair : storages_) {
    if (!pair.device.is_alias_of(storage)) continue;
    pair.written |= written;
    return pair.host;
  }
  c10::DataPtr data(written ? storage.mutable_data() : const_cast<void*>(storage.data()), c10::kCPU);
  if (const PrivateStorage* tiled = private_storage(storage)) data = tiled->unpack();
  const c10::Storage host({}, storage.nbytes(), std::move(data), c10::GetCPUAllocator(), storage.resizable());
  storages_.push_back({storage, host, host.data(), written});
  return host;
}

void HostViews::write_back() {
  for (const StoragePair& pair : storages_) {
    if (!pair.written) continue;
    const bool resized = pair.host.data() != pair.lent || pair.host.nbytes() != pair.device.nbytes();
    if (PrivateStorage* tiled = private_storage(pair.device)) {
      TORCH_CHECK(!resized, "a tensor in a private format cannot be resized");
      tiled->pack(pair.host.data());
    } else if (resized) {
      pair.device.set_data_ptr_noswap(adopt(pair.host.mutable_data_ptr(), pair.host.nbytes(), device_));
      pair.device.set_nbytes(pair.host.nbytes());
    }
  }
  for (const auto& [device, host, written] : tensors_) {
    if (!written) continue;
    const c10::Storage storage = device_storage_for(host.storage());
    if (!storage.is_alias_of(device.storage())) device.unsafeGetTensorImpl()->set_storage_keep_dtype(storage);
    const bool same = device.sizes() == host.sizes() && device.strides() == host.strides() &&
                      device.storage_offset() == host.storage_offset();
    if (!same) copy_geometry(device, host);
  }
}

at::Tensor HostViews::result(const at::Tensor& host) {
  if (!host.defined() || !host.is_cpu()) return host;
  TORCH_CHECK(host.layout() == c10::kStrided && !host.is_quantized() && !host.is_nested(),
              "npu has only dense tensors");
  for (const TensorPair& pair : tensors_) {
    if (pair.host.is_same(host)) return pair.device;
  }
  return tensor_on(device_storage_for(host.storage()), host);
}

c10::Storage HostViews::device_storage_for(const c10::Storage& host) {
  for (const StoragePair& pair : storages_) {
    if (pair.host.is_alias_of(host)) return pair.device;
  }
  const c10::Storage device({}, host.nbytes(), adopt(host.mutable_data_ptr(), host.nbytes(), device_),
                            device_allocator(), true);
  storages_.push_back({device, host, nullptr, false});
  return device;
}

}  // namespace belay::npu
