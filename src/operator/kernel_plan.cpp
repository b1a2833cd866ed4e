#include "operator/kernel_plan.h"

#include <algorithm>
#include <cstring>

#include "belay/instructions/system.h"
#include "belay/numerics/loops.h"
#include "belay/operator/data_type.h"
#include "operator/combinations.h"
#include "operator/kernel_variant.h"
#include "operator/names.h"
#include "runtime/run.h"

namespace belay {
namespace {

// A kernel reports each shape that it computes as a rank and eight dimensions.
constexpr size_t kShapeWords = 9;

// The kernel's parameters, and the memory that lives for one launch.
class Arguments {
 public:
  explicit Arguments(int device) : device_(device) {}

  void add(void* address) { pointers_.push_back(address); }
  const void* packed() const { return pointers_.data(); }

  std::byte* allocate(uint64_t bytes, Contents contents) {
    return buffers_.emplace_back(allocate_buffer(device_, bytes, contents)).get();
  }

  // The tensor's own address if a kernel can use it, and otherwise that of a copy.
  void* dense_address(const TensorView& tensor) {
    if (tensor.is_dense() && !tensor.host_copy) return tensor.data;
    if (const TensorView* copy = copy_of(tensor)) return copy->data;
    const TensorView copy =
        dense_view(allocate(tensor.bytes(), Contents::Anything), tensor.dtype, tensor.shape);
    copy_view(copy, tensor);
    return copies_.emplace_back(&tensor, copy).second.data;
  }

  // In the layout that ListTensorDesc reads.
  void* list_address(std::span<const TensorView> tensors) {
    std::vector<uint64_t> words(1);
    for (uint64_t index = 0; index < tensors.size(); ++index) {
      const gert::Shape& shape = tensors[index].stored_shape();
      words.push_back(index << 32 | shape.GetDimNum());
      words.insert(words.end(), &shape[0], &shape[0] + std::max<size_t>(shape.GetDimNum(), 1));
    }
    words[0] = words.size() * sizeof(uint64_t);
    for (const TensorView& tensor : tensors)
      words.push_back(reinterpret_cast<uint64_t>(dense_address(tensor)));
    const size_t bytes = words.size() * sizeof(uint64_t);
    return std::memcpy(allocate(bytes, Contents::Anything), words.data(), bytes);
  }

  void copy_back(const TensorView& output) const {
    if (const TensorView* copy = copy_of(output)) copy_view(output, *copy);
  }

 private:
  // An input that is also an output has one copy.
  const TensorView* copy_of(const TensorView& tensor) const {
    for (const auto& [original, copy] : copies_) {
      if (original->data == tensor.data && original->dtype == tensor.dtype &&
          original->shape == tensor.shape && original->strides == tensor.strides)
        return &copy;
    }
    return nullptr;
  }

  int device_;
  std::vector<void*> pointers_;
  std::vector<DeviceBuffer> buffers_;
  std::vector<std::pair<const TensorView*, TensorView>> copies_;
};

void fill_output(const PortDefinition& port, size_t combination, const TensorView& output, void* address) {
  const double value = port.initial_values[std::min(combination, port.initial_values.size() - 1)];
  const ElementType type = element_type(output.dtype);
  uint64_t element[2] = {};
  if (value != 0) convert_loop(type, ElementType::F64)(1, element, &value);
  fill(type, output.stored_shape().GetShapeSize(), address, element);
}

void read_computed_shapes(const Target& target, OperatorCall& call, const uint64_t* words) {
  for_each_port(target.outputs, call.outputs, [&](const PortDefinition& port, auto tensors) {
    if (!port.shape_is_computed) return;
    for (TensorView& output : tensors) {
      const uint64_t rank = words[0] & 0x7fffffff;  // Bit 31 only says how wide the dimensions were written.
      gert::Shape shape;
      for (size_t axis = 0; axis < std::min<uint64_t>(rank, kShapeWords - 1); ++axis)
        shape.AppendDim(static_cast<int64_t>(words[1 + axis]));
      if (rank >= kShapeWords ||
          static_cast<uint64_t>(shape.GetShapeSize()) > static_cast<uint64_t>(output.shape.GetShapeSize())) {
        throw Error("{}: the kernel gave {} a shape of rank {} and {} elements, where there is room for {}",
                    subject_of(target, call), port.name, rank, shape.GetShapeSize(),
                    output.shape.GetShapeSize());
      }
      output.reshape(shape);
      words += kShapeWords;
    }
  });
}

// Stands in for the code that the vendor's toolkit wraps around an operator's kernel.
struct Wrapper {
  const Kernel& kernel;
  const void* arguments;
  uint8_t* workspace;

  template <KernelEntry Kernel::* kEntry>
  static void enter(const void* self) {
    const auto& wrapper = *static_cast<const Wrapper*>(self);
    system_workspace("the launch") = wrapper.workspace;
    (wrapper.kernel.*kEntry)(wrapper.arguments);
  }
};

}  // namespace

void run_kernel_plan(const KernelPlan& plan, OperatorCall& call, void* workspace, uint64_t workspace_bytes) {
  const Target& target = plan.target;
  Arguments arguments(plan.device);
  const auto add_port = [&](const PortDefinition& port, std::span<const TensorView> tensors) {
    if (port.presence == Presence::Dynamic) return arguments.add(arguments.list_address(tensors));
    arguments.add(tensors.empty() ? nullptr : arguments.dense_address(tensors.front()));
  };
  for_each_port(target.inputs, call.inputs, add_port);
  for_each_port(target.outputs, call.outputs, [&](const PortDefinition& port, auto tensors) {
    add_port(port, tensors);
    if (!plan.fills_outputs || port.initial_values.empty()) return;
    for (const TensorView& output : tensors)
      fill_output(port, plan.combination, output, arguments.dense_address(output));
  });

  void* shapes = nullptr;
  if (has_computed_shapes(target)) {
    const size_t bytes = call.outputs.tensors.size() * kShapeWords * sizeof(uint64_t);
    shapes = std::memset(arguments.allocate(bytes, Contents::Anything), 0, bytes);
    arguments.add(shapes);
  }
  // Kernels return at once if theirs is null, which on the card it never is.
  if (workspace == nullptr)
    workspace = arguments.allocate(std::max<uint64_t>(workspace_bytes, 1), Contents::Poison);
  // The kernel is given the part after the system's, as on the card; or all of it, if it has no such part.
  auto* system = workspace_bytes >= kSystemWorkspaceBytes ? static_cast<uint8_t*>(workspace) : nullptr;
  arguments.add(system ? system + kSystemWorkspaceBytes : workspace);
  arguments.add(plan.tiling.get());

  const Wrapper wrapper{plan.kernel, arguments.packed(), system};
  Kernel wrapped = plan.kernel;
  if (wrapped.cube_entry) wrapped.cube_entry = Wrapper::enter<&Kernel::cube_entry>;
  if (wrapped.vector_entry) wrapped.vector_entry = Wrapper::enter<&Kernel::vector_entry>;
  run_kernel_now(wrapped, plan.grid, &wrapper);

  for (const TensorView& output : call.outputs.tensors) arguments.copy_back(output);
  if (shapes) read_computed_shapes(target, call, static_cast<const uint64_t*>(shapes));
}

}  // namespace belay
