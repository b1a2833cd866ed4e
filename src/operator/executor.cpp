#include "belay/operator/executor.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "belay/operator/data_type.h"
#include "operator/combinations.h"
#include "operator/host_functions.h"
#include "operator/kernel_plan.h"
#include "operator/kernel_variant.h"
#include "operator/names.h"
#include "runtime/context.h"
#include "support/settings.h"

namespace belay {
namespace {

// Kernels copy whole structs, of which a tiling function may have filled only the start.
constexpr size_t kTilingSlackBytes = 256;

template <class Check>
void check_tensors(const Target& target, const OperatorCall& call, const Check& check) {
  const auto check_port = [&](const PortDefinition& port, auto tensors) {
    try {
      for (const TensorView& tensor : tensors) check(port, tensor);
    } catch (const Error& error) {
      throw Error("{}: {}", subject_of(target, call), error.what());
    }
  };
  for_each_port(target.inputs, call.inputs, check_port);
  for_each_port(target.outputs, call.outputs, check_port);
}

void check_shape(const PortDefinition& port, const TensorView& tensor) {
  const gert::Shape& shape = tensor.stored_shape();
  const std::span dims(&shape[0], shape.GetDimNum());
  if (std::ranges::any_of(dims, [](int64_t dim) { return dim < 0; }) || shape.GetShapeSize() < 0) {
    throw Error("{} has the shape {}, which is not a size in memory", port.name, dims);
  }
}

// Copies and fused functions run outside the checker, so their tensors are checked whole.
void check_memory(const char* name, const TensorView& tensor) {
  if (tensor.host_copy || tensor.bytes() == 0) return;
  if (tensor.is_dense() || tensor.data == nullptr) return check_range(name, tensor.data, tensor.bytes());
  const int64_t element = (bits_of(tensor.dtype) + 7) / 8;
  const auto [lowest, highest] = tensor.extent();
  check_range(name, static_cast<std::byte*>(tensor.data) + lowest * element,
              (highest - lowest + 1) * element);
}

void check_fused_memory(const OperatorType* type, const OperatorCall& call) {
  if (type != nullptr) {
    return check_tensors(type->target(), call, [](const PortDefinition& port, const TensorView& tensor) {
      check_memory(port.name.GetString(), tensor);
    });
  }
  for (const TensorView& tensor : call.inputs.tensors) check_memory("a copy's source", tensor);
  for (const TensorView& tensor : call.outputs.tensors) check_memory("a copy's destination", tensor);
}

int device_of(const OperatorCall& call) {
  for (const TensorView& output : call.outputs.tensors) {
    if (const auto allocation = find_allocation(output.data)) return std::max(allocation->device, 0);
  }
  return current_device_or_first();
}

Grid grid_of(const TilingChoices& choices) {
  const auto extent = [](const gert::Dim3& dim) { return Extent3{dim.x, dim.y, dim.z}; };
  if (choices.simt_threads.x == 0) return {.blocks = choices.blocks};
  const Extent3 blocks =
      choices.simt_blocks.x != 0 ? extent(choices.simt_blocks) : Extent3{choices.blocks, 1, 1};
  return {blocks.x * blocks.y * blocks.z, choices.ub_bytes, blocks, extent(choices.simt_threads)};
}

void plan_kernel(CallPlan& plan, Target& target, const OperatorCall& call, size_t combination) {
  if (target.unit.empty()) {
    throw StatusError(kNoKernel, "{} has no kernel for {}. Its package was built for: {}",
                      subject_of(target, call), target.chip.name, fmt::join(plan.type->units(), ", "));
  }
  const Signature signature = signature_at(target, combination, call);
  const Tiling tiling = run_tiling(target, call, signature);
  const Kernel& kernel = kernel_variant(target, signature, tiling.choices.key);

  const int device = device_of(call);
  DeviceBuffer data = allocate_buffer(device, tiling.data.size() + kTilingSlackBytes, Contents::Anything);
  std::fill_n(std::ranges::copy(tiling.data, data.get()).out, kTilingSlackBytes, std::byte{});
  plan.kernel = std::make_shared<KernelPlan>(target, kernel, grid_of(tiling.choices), device, std::move(data),
                                             combination, tiling.choices.needs_atomic);
  plan.workspace_bytes = tiling.workspace_bytes;
  plan.reshapes_outputs = has_computed_shapes(target);
}

}  // namespace

CallPlan plan_call(const OperatorType& type, const OperatorCall& call) {
  Target& target = type.target();
  check_counts(target, call);
  check_tensors(target, call, check_shape);
  const size_t combination = match_combination(target, call);

  const OperatorFunctions& functions = target.definition.functions;
  // An operator that has no kernel for this chip is fused whatever the setting.
  const bool may_fuse = functions.fused && (settings().fuse || target.unit.empty() || !functions.tiling);
  const bool fuses = may_fuse && (!functions.fuses || functions.fuses(call));

  CallPlan plan{&type};
  const auto is_empty = [](const TensorView& tensor) { return tensor.shape.GetShapeSize() == 0; };
  const std::vector<TensorView>& outputs = call.outputs.tensors;
  if (!outputs.empty() && std::ranges::all_of(outputs, is_empty) && !target.definition.runs_on_empty_outputs)
    return plan;
  if (fuses) {
    plan.fused = functions.fused;
  } else {
    plan_kernel(plan, target, call, combination);
  }
  return plan;
}

void run_call(const CallPlan& plan, OperatorCall& call, void* workspace) {
  if (plan.fused) {
    if (settings().check) check_fused_memory(plan.type, call);
    plan.fused(call);
  } else if (plan.kernel) {
    check_tensors(plan.kernel->target, call, [](const PortDefinition& port, const TensorView& tensor) {
      if (!tensor.is_dense() || tensor.data == nullptr) check_memory(port.name.GetString(), tensor);
    });
    run_kernel_plan(*plan.kernel, call, workspace, plan.workspace_bytes);
  }
}

void submit_call(CallPlan plan, OperatorCall call, void* stream, void* workspace) {
  find_stream(stream)->submit([plan = std::move(plan), call = std::move(call), workspace]() mutable {
    run_call(plan, call, workspace);
  });
}

}  // namespace belay
