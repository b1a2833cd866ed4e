#include "formats.h"

#include <ATen/EmptyTensor.h>
#include <c10/core/CPUAllocator.h>
#include <torch/library.h>

#include <cstring>

#include "allocator.h"
#include "device.h"
#include "host_views.h"
#include "torch_npu/csrc/core/npu/NPUFormat.h"

namespace belay::npu {
namespace {

constexpr aclFormat kPlainFormats[] = {ACL_FORMAT_UNDEFINED, ACL_FORMAT_ND,    ACL_FORMAT_NCHW,
                                       ACL_FORMAT_NHWC,      ACL_FORMAT_NCDHW, ACL_FORMAT_NDHWC,
                                       ACL_FORMAT_NCL};

const PrivateStorage* storage_of(const at::Tensor& tensor) {
  TORCH_CHECK(tensor.is_privateuseone(), "only tensors on npu have a format, and this one is on ",
              tensor.device());
  return private_storage(tensor.storage());
}

// Built from copy_, so gradients flow through it.
TORCH_LIBRARY_FRAGMENT(npu, m) {
  m.def("npu_format_cast(Tensor self, int acl_format) -> Tensor", at_npu::native::npu_format_cast);
  m.def("get_npu_format(Tensor self) -> int", at_npu::native::get_npu_format);
  m.def("get_storage_sizes(Tensor self) -> int[]", at_npu::native::get_npu_storage_sizes);
  m.def("empty_with_format(int[] size, ScalarType dtype, Device device, int acl_format) -> Tensor",
        [](c10::IntArrayRef sizes, at::ScalarType type, c10::Device device, int64_t format) {
          return at_npu::native::empty_with_format(sizes, c10::TensorOptions(device).dtype(type), format);
        });
}

}  // namespace

PrivateStorage::PrivateStorage(TiledLayout layout, c10::IntArrayRef sizes, c10::DeviceIndex device,
                               Contents contents)
    : StorageImpl({}, static_cast<int64_t>(layout.storage_bytes()),
                  allocate_on(device, layout.storage_bytes(), contents), device_allocator(), false),
      layout_(std::move(layout)),
      sizes_(sizes.vec()) {}

c10::DataPtr PrivateStorage::unpack() const {
  c10::DataPtr logical = c10::GetCPUAllocator()->allocate(nbytes());
  // Saving a tensor writes its whole storage, which must not show what the memory held before.
  if (nbytes() != 0) std::memset(logical.get(), 0, nbytes());
  layout_.unpack(data(), logical.get());
  return logical;
}

at::Tensor empty_in_format(c10::IntArrayRef sizes, const c10::TensorOptions& options, int64_t format,
                           Contents contents) {
  TORCH_CHECK(options.device().is_privateuseone(), "only tensors on npu have a format, not those on ",
              options.device());
  at::detail::check_size_nonnegative(sizes);
  const c10::DeviceIndex device = resolve_device(options.device().index());
  const auto element_bytes = static_cast<uint32_t>(options.dtype().itemsize());
  c10::Storage storage;
  if (is_tiled_format(format)) {
    TiledLayout layout(static_cast<TiledFormat>(format), {sizes.data(), sizes.size()}, element_bytes,
                       element_bytes == 1 ? 32 : 16);
    storage = c10::Storage(c10::make_intrusive<PrivateStorage>(std::move(layout), sizes, device, contents));
  } else {
    TORCH_CHECK(std::ranges::count(kPlainFormats, format) != 0, "Belay does not have format ", format);
    const size_t bytes = at::detail::computeStorageNbytesContiguous(sizes, element_bytes);
    storage = c10::Storage({}, bytes, allocate_on(device, bytes, contents), device_allocator(), true);
  }
  return dense_tensor_on(std::move(storage), options.dtype().toScalarType(), sizes);
}

bool try_change_format(const at::Tensor& source, const at::Tensor& destination) {
  const auto is_dense = [](const at::Tensor& tensor) {
    return tensor.has_storage() && tensor.is_contiguous() && !tensor.is_conj() && !tensor.is_neg();
  };
  if (source.dtype() != destination.dtype() || source.sizes() != destination.sizes() || source.numel() == 0 ||
      !is_dense(source) || !is_dense(destination))
    return false;
  const PrivateStorage* from = private_storage(source.storage());
  PrivateStorage* to = private_storage(destination.storage());
  if (from == nullptr && to != nullptr && to->is_whole(destination)) {
    to->pack(source.const_data_ptr());
    return true;
  }
  if (to == nullptr && from != nullptr && from->is_whole(source)) {
    from->layout().unpack(from->data(), destination.mutable_data_ptr());
    return true;
  }
  return false;
}

}  // namespace belay::npu

namespace at_npu::native {

using namespace belay::npu;

int64_t get_npu_format(const at::Tensor& self) {
  if (const PrivateStorage* tiled = storage_of(self)) return static_cast<int64_t>(tiled->layout().format());
  return self.dim() == 4 ? ACL_FORMAT_NCHW : self.dim() == 5 ? ACL_FORMAT_NCDHW : ACL_FORMAT_ND;
}

std::vector<int64_t> get_npu_storage_sizes(const at::Tensor& self) {
  const PrivateStorage* tiled = storage_of(self);
  return tiled != nullptr ? tiled->layout().storage_shape() : self.sizes().vec();
}

at::Tensor npu_format_cast(const at::Tensor& self, int64_t acl_format) {
  if (storage_of(self) == nullptr && std::ranges::count(kPlainFormats, acl_format) != 0) return self;
  return empty_in_format(self.sizes(), self.options(), acl_format, belay::Contents::Anything).copy_(self);
}

at::Tensor empty_with_format(c10::IntArrayRef sizes, const c10::TensorOptions& options, int64_t format,
                             bool) {
  return empty_in_format(sizes, options, format, belay::Contents::Poison);
}

}  // namespace at_npu::native
