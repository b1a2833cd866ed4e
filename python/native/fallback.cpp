#include "fallback.h"

#include <torch/library.h>

#include "allocator.h"
#include "capture.h"
#include "device.h"
#include "generator.h"
#include "host_views.h"

namespace belay::npu {
namespace {

c10::DeviceIndex device_of(c10::ArrayRef<c10::IValue> arguments) {
  for (const c10::IValue& value : arguments) {
    if (value.isTensor() && value.toTensor().is_privateuseone()) return value.toTensor().device().index();
    if (value.isDevice() && value.toDevice().is_privateuseone()) return value.toDevice().index();
    if (!value.isList()) continue;
    if (const c10::DeviceIndex device = device_of(value.toListRef()); device >= 0) return device;
  }
  return -1;
}

// As on any accelerator, scalars, indices and lengths may stay on the host.
bool may_be_on_host(const at::Tensor& tensor, const c10::IValue& value, const c10::Argument& argument) {
  return tensor.dim() == 0 || (value.isOptionalTensorList() && !value.isTensorList()) ||
         argument.name().ends_with("lengths") || argument.name() == "batch_sizes";
}

}  // namespace

c10::IValue map_tensors(const c10::IValue& value, FunctionRef<at::Tensor(const at::Tensor&)> change) {
  if (value.isTensor()) return change(value.toTensor());
  if (!value.isTensorList() && !value.isOptionalTensorList()) return value;
  c10::impl::GenericList list(value.toList().elementType());
  for (const c10::IValue& element : value.toListRef()) list.push_back(map_tensors(element, change));
  return list;
}

void run_on_cpu(const c10::OperatorHandle& op, torch::jit::Stack* stack) {
  const c10::FunctionSchema& schema = op.schema();
  TORCH_CHECK_NOT_IMPLEMENTED(op.hasComputedKernelForDispatchKey(c10::DispatchKey::CPU),
                              schema.operator_name(),
                              " has a kernel neither for npu (PrivateUse1) nor for the CPU");
  const size_t first = stack->size() - schema.arguments().size();
  const c10::Device device(kNpu,
                           resolve_device(device_of(torch::jit::last(*stack, schema.arguments().size()))));
  if (!is_capturing(device.index())) {
    catch_up(device.index());
  } else if (schema.name() != "aten::resize_") {
    return capture_call(op, stack, device);
  }

  HostViews views(device.index());
  for (size_t i = 0; i < schema.arguments().size(); ++i) {
    const c10::Argument& argument = schema.arguments()[i];
    c10::IValue& value = (*stack)[first + i];
    const bool written = argument.alias_info() != nullptr && argument.alias_info()->isWrite();
    if (value.isDevice()) {
      value = c10::Device(c10::kCPU);
    } else if (value.isGenerator()) {
      value = engine_of(value.toGenerator());
    } else if (value.isNone() && argument.name() == "generator") {
      value = engine_of(default_generator(device.index()));
    } else {
      value = map_tensors(value, [&](const at::Tensor& tensor) {
        TORCH_CHECK(!tensor.defined() || tensor.device() == device ||
                        (tensor.is_cpu() && may_be_on_host(tensor, value, argument)),
                    "Expected all tensors to be on the same device, but ", schema.operator_name(), " has '",
                    argument.name(), "' on ", tensor.device(), " and others on ", device);
        // Batch normalisation updates its statistics without saying so in its schema.
        return views.view(tensor, written || argument.name().starts_with("running_"));
      });
    }
  }
  {
    const HostAllocationsOn on_device(device.index());
    const c10::impl::ExcludeDispatchKeyGuard no_autocast(c10::autocast_dispatch_keyset);
    op.redispatchBoxed(c10::DispatchKeySet(c10::DispatchKey::CPU), stack);
  }
  views.write_back();
  for (size_t i = first; i < stack->size(); ++i) {
    (*stack)[i] = map_tensors((*stack)[i], [&](const at::Tensor& tensor) { return views.result(tensor); });
  }
}

TORCH_LIBRARY_IMPL(_, PrivateUse1, m) {
  m.fallback(torch::CppFunction::makeFromBoxedFunction<&run_on_cpu>());
}

// Their generic definitions would take precedence, and are slower and round differently.
TORCH_LIBRARY_IMPL(aten, PrivateUse1, m) {
  for (const char* name : {"native_layer_norm", "native_group_norm"}) {
    m.impl(name, torch::CppFunction::makeFromBoxedFunction<&run_on_cpu>());
  }
}

}  // namespace belay::npu
