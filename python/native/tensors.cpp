// Making, viewing and copying tensors: the operators that the fallback itself stands on, or would slow down.

#include <ATen/EmptyTensor.h>
#include <ATen/ops/_reshape_alias_native.h>
#include <ATen/ops/as_strided_native.h>
#include <ATen/ops/empty_like_native.h>
#include <ATen/ops/is_set_to_native.h>
#include <ATen/ops/set_native.h>
#include <ATen/ops/unfold_native.h>
#include <ATen/ops/view_as_complex_native.h>
#include <ATen/ops/view_as_real_native.h>
#include <ATen/ops/view_native.h>
#include <c10/core/DeviceGuard.h>
#include <torch/library.h>

#include "allocator.h"
#include "builtins.h"
#include "capture.h"
#include "device.h"
#include "formats.h"
#include "host_views.h"

namespace belay::npu {
namespace {

constexpr c10::DispatchKeySet kKeys(c10::DispatchKey::PrivateUse1);

void require_dense(std::optional<c10::Layout> layout, std::optional<bool> pinned) {
  TORCH_CHECK(layout.value_or(c10::kStrided) == c10::kStrided, "npu has only dense tensors");
  TORCH_CHECK(!pinned.value_or(false), "only CPU tensors can be pinned");
}

at::Tensor empty(c10::IntArrayRef sizes, std::optional<at::ScalarType> type,
                 std::optional<c10::Layout> layout, std::optional<c10::Device> device,
                 std::optional<bool> pinned, std::optional<c10::MemoryFormat> format) {
  require_dense(layout, pinned);
  const c10::OptionalDeviceGuard guard(device);
  return at::detail::empty_generic(sizes, device_allocator(), kKeys, c10::dtype_or_default(type), format);
}

at::Tensor empty_strided(c10::IntArrayRef sizes, c10::IntArrayRef strides, std::optional<at::ScalarType> type,
                         std::optional<c10::Layout> layout, std::optional<c10::Device> device,
                         std::optional<bool> pinned) {
  require_dense(layout, pinned);
  const c10::OptionalDeviceGuard guard(device);
  return at::detail::empty_strided_generic(sizes, strides, device_allocator(), kKeys,
                                           c10::dtype_or_default(type));
}

// Row-major unless asked otherwise, where PyTorch's own keeps the model's strides. Public kernels, which
// write their results densely, pass their tests on the card only so.
at::Tensor empty_like(const at::Tensor& model, std::optional<at::ScalarType> type,
                      std::optional<c10::Layout> layout, std::optional<c10::Device> device,
                      std::optional<bool> pinned, std::optional<c10::MemoryFormat> format) {
  return at::native::empty_like(model, type, layout, device, pinned,
                                format.value_or(c10::MemoryFormat::Contiguous));
}

// Finishing at once is one of the timings that `non_blocking` allows.
at::Tensor copy_from(const at::Tensor& source, const at::Tensor& destination, bool non_blocking) {
  const c10::DeviceIndex device = (destination.is_privateuseone() ? destination : source).device().index();
  if (is_capturing(device) && (destination.is_privateuseone() || non_blocking)) {
    // Of the host's memory, only what is pinned is read again by each replay.
    const at::Tensor kept = source.is_cpu() && !source.is_pinned() ? source.clone() : source;
    capture_host_step(device, [kept, destination] { destination.copy_(kept); });
    return destination;
  }
  for (const at::Tensor* tensor : {&source, &destination}) {
    if (tensor->is_privateuseone()) catch_up(tensor->device().index());
  }
  if (try_cast(source, destination) || try_change_format(source, destination)) return destination;
  HostViews views(device);
  const c10::impl::ExcludeDispatchKeyGuard untracked(c10::autograd_dispatch_keyset_with_ADInplaceOrView);
  views.view(destination, true).copy_(views.view(source, false));
  views.write_back();
  return destination;
}

at::Tensor& set_empty(at::Tensor& self) { return self.set_(self.new_empty({0})); }

TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
  m.impl("empty.memory_format", empty);
  m.impl("empty_like", empty_like);
  m.impl("empty_strided", empty_strided);
  m.impl("_copy_from", copy_from);
  m.impl("record_stream", [](at::Tensor&, c10::Stream) {});

  m.impl("as_strided", at::native::as_strided_tensorimpl);
  m.impl("view", at::native::view);
  m.impl("_reshape_alias", at::native::_reshape_alias);
  m.impl("unfold", at::native::unfold);
  m.impl("view_as_real", at::native::view_as_real);
  m.impl("view_as_complex", at::native::view_as_complex);

  m.impl("set_", set_empty);
  m.impl("set_.source_Tensor", at::native::set_tensor_);
  m.impl("set_.source_Storage", static_cast<at::Tensor& (*)(at::Tensor&, c10::Storage)>(at::native::set_));
  m.impl("set_.source_Storage_storage_offset", at::native::set_storage_cpu_);
  m.impl("is_set_to", at::native::is_set_to);
}

// Resolving these two bits is itself a copy.
TORCH_LIBRARY_IMPL(aten, Conjugate, m) { m.impl("_copy_from", torch::CppFunction::makeFallthrough()); }
TORCH_LIBRARY_IMPL(aten, Negative, m) { m.impl("_copy_from", torch::CppFunction::makeFallthrough()); }

}  // namespace
}  // namespace belay::npu
