// Any installed operator as torch.ops.ascend.TYPE. Its schema is made from its definition when first asked
// for.

#include <ATen/core/dispatch/Dispatcher.h>
#include <fmt/ranges.h>
#include <torch/library.h>

#include "attributes.h"
#include "belay/operator/executor.h"
#include "capture.h"
#include "device.h"
#include "tensor_views.h"

namespace belay::npu {
namespace {

std::string parameters_of(const OperatorDefinition& definition) {
  std::vector<std::string> parameters(definition.inputs.size());
  bool only_optional_follow = true;
  for (size_t i = parameters.size(); i-- > 0;) {
    constexpr const char* kTypes[] = {"Tensor", "Tensor?", "Tensor[]"};
    const PortDefinition& port = definition.inputs[i];
    only_optional_follow &= port.presence == Presence::Optional;
    parameters[i] = fmt::format("{} {}{}", kTypes[static_cast<int>(port.presence)], port.name.GetString(),
                                only_optional_follow ? "=None" : "");
  }
  parameters.emplace_back("*");
  for (const AttributeDefinition& attribute : definition.attributes) {
    constexpr const char* kTypes[] = {"Any",    "bool",  "int",     "float",  "str",
                                      "bool[]", "int[]", "float[]", "int[][]"};
    const char* type = kTypes[static_cast<int>(attribute.value.kind())];
    const char* name = attribute.name.GetString();
    parameters.push_back(attribute.required ? fmt::format("{} {}", type, name)
                                            : fmt::format("{}? {}=None", type, name));
  }
  return fmt::to_string(fmt::join(parameters, ", "));
}

// One call, from the dispatcher's arguments to its results.
class Invocation {
 public:
  Invocation(const OperatorType& type, c10::ArrayRef<c10::IValue> arguments)
      : type_(type), definition_(definition_of(type)) {
    for (const PortDefinition& port : definition_.inputs)
      add_input(port, arguments[call_.inputs.counts.size()]);
    for (size_t i = 0; i < definition_.attributes.size(); ++i) {
      call_.attributes.push_back(
          attribute_from(arguments[definition_.inputs.size() + i], definition_.attributes[i].value.kind()));
    }
  }

  std::vector<at::Tensor> run() {
    infer();
    std::vector<at::Tensor> outputs;
    for (TensorView& view : call_.outputs.tensors) {
      const auto updated = updated_.find(outputs.size());
      outputs.push_back(updated != updated_.end() ? updated->second : empty_for(view, device(), is_fused()));
      if (!device().is_meta()) view = view_of(outputs.back());
    }
    if (device().is_meta()) return outputs;
    if (execute().reshapes_outputs) {
      for (size_t i = 0; i < outputs.size(); ++i)
        outputs[i].resize_(c10::IntArrayRef(sizes_of(call_.outputs.tensors[i])));
    }
    return outputs;
  }

  void run_into(const at::Tensor& out) {
    note_device(out, "out");
    infer();
    TensorView& view = call_.outputs.tensors.front();
    const TensorView given = view_of(out);
    TORCH_CHECK(given.shape == view.shape, name(), ": out has sizes ", out.sizes(), ", and the result ",
                c10::IntArrayRef(sizes_of(view)));
    view = given;
    if (!device().is_meta()) execute();
  }

 private:
  const char* name() const { return definition_.type.GetString(); }
  c10::Device device() const { return device_.value_or(c10::Device(kNpu, resolve_device(-1))); }
  bool is_fused() const { return definition_.functions.fused != nullptr; }

  void add_input(const PortDefinition& port, const c10::IValue& value) {
    const c10::ArrayRef<c10::IValue> tensors =
        value.isList() ? value.toListRef() : c10::ArrayRef(&value, !value.isNone());
    call_.inputs.counts.push_back(static_cast<uint32_t>(tensors.size()));
    for (const c10::IValue& element : tensors) {
      at::Tensor tensor = element.toTensor();
      if (!tensor.is_cpu() || (tensor.dim() != 0 && !port.value_is_needed))
        note_device(tensor, port.name.GetString());
      // An output with an input's name overwrites it. PyTorch expects no such thing, so it gets a copy.
      const auto twin = std::ranges::find(definition_.outputs, port.name, &PortDefinition::name);
      if (twin != definition_.outputs.end())
        tensor = updated_[twin - definition_.outputs.begin()] = tensor.clone();
      call_.inputs.tensors.push_back(view_of(tensor));
    }
  }

  void note_device(const at::Tensor& tensor, const char* port) {
    TORCH_CHECK(!tensor.is_cpu() && tensor.device() == device_.value_or(tensor.device()), name(),
                " expects all tensors on the same npu device, and '", port, "' is on ", tensor.device());
    device_ = tensor.device();
  }

  void infer() {
    if (needs_values(type_) && !device().is_meta()) catch_up(device().index());
    infer_outputs(type_, call_);
  }

  // Work on the host gains nothing from the queue.
  CallPlan execute() {
    CallPlan plan = plan_call(type_, call_);
    if ((plan.fused != nullptr && !is_capturing(device().index())) || plan.reshapes_outputs) {
      catch_up(device().index());
      run_call(plan, call_);
    } else {
      submit_call(plan, std::move(call_), current_stream(device().index()).handle());
    }
    return plan;
  }

  const OperatorType& type_;
  const OperatorDefinition& definition_;
  OperatorCall call_;
  std::optional<c10::Device> device_;
  std::map<size_t, at::Tensor> updated_;  // By output port.
};

class OperatorKernel final : public c10::OperatorKernel {
 public:
  explicit OperatorKernel(const OperatorType& type) : type_(type) {}

  void operator()(const c10::OperatorHandle& op, c10::DispatchKeySet, torch::jit::Stack* stack) {
    const size_t count = op.schema().arguments().size();
    Invocation invocation(type_, torch::jit::last(*stack, count));
    std::vector<at::Tensor> results;
    if (op.schema().is_mutable()) {
      invocation.run_into(results.emplace_back(stack->back().toTensor()));
    } else {
      results = invocation.run();
    }
    torch::jit::drop(*stack, count);
    stack->insert(stack->end(), results.begin(), results.end());
  }

 private:
  const OperatorType& type_;
};

void define_operator(const std::string& name) {
  static auto* const library =
      new torch::Library(torch::Library::FRAGMENT, "ascend", std::nullopt, __FILE__, __LINE__);
  const OperatorType& type = find_operator(name.c_str());
  const OperatorDefinition& definition = definition_of(type);
  const auto define = [&](const std::string& schema) {
    library->def(schema.c_str());
    library->impl(
        schema.substr(0, schema.find('(')).c_str(),
        torch::dispatch(c10::DispatchKey::CompositeExplicitAutograd,
                        torch::CppFunction::makeFromBoxedFunctor(std::make_unique<OperatorKernel>(type))));
  };
  std::string parameters = parameters_of(definition);
  if (definition.outputs.size() == 1)
    define(fmt::format("{}.out({}, Tensor(a!) out) -> Tensor(a!)", name, parameters));
  if (definition.attributes.empty())
    parameters.erase(std::min(parameters.rfind(", *"), parameters.size() - 1));
  const std::vector<const char*> results(definition.outputs.size(), "Tensor");
  define(fmt::format("{}({}) -> ({})", name, parameters, fmt::join(results, ", ")));
}

// The ports of a graph node that calls it.
std::tuple<std::vector<std::string>, std::vector<std::string>> port_names(const std::string& name) {
  const OperatorDefinition& definition = definition_of(find_operator(name.c_str()));
  const auto names = [](const std::vector<PortDefinition>& ports) {
    std::vector<std::string> result;
    for (const PortDefinition& port : ports) result.emplace_back(port.name.GetString());
    return result;
  };
  return {names(definition.inputs), names(definition.outputs)};
}

TORCH_LIBRARY_FRAGMENT(belay, m) {
  m.def("define_operator", define_operator);
  m.def("port_names", port_names);
}

}  // namespace
}  // namespace belay::npu
