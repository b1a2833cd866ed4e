// Belay's graph engine as the class torch.classes.belay.Graph, which torchair fills in and runs.

#include <torch/custom_class.h>

#include <sstream>

#include "allocator.h"
#include "attributes.h"
#include "belay/graph/compiled_graph.h"
#include "device.h"
#include "tensor_views.h"

namespace belay::npu {
namespace {

using Value = std::tuple<int64_t, int64_t>;  // A node, and one of its outputs.

GraphValue graph_value(const Value& value) {
  return {static_cast<uint32_t>(std::get<0>(value)), static_cast<uint32_t>(std::get<1>(value))};
}

class Graph final : public torch::CustomClassHolder {
 public:
  int64_t add_node(const std::string& type, const std::string& name,
                   const std::vector<std::string>& output_ports) {
    const auto index = static_cast<uint32_t>(description_.nodes.size());
    GraphNode& node = description_.nodes.emplace_back(GraphNode{type.c_str(), name.c_str()});
    for (const std::string& port : output_ports) node.outputs.push_back({port.c_str(), undeclared()});
    if (type == "Data") description_.inputs.push_back(index);
    return index;
  }

  void connect(int64_t node, const std::string& port, const Value& source) {
    description_.nodes.at(node).inputs.push_back({port.c_str(), graph_value(source)});
  }

  template <class T, Attribute::Kind kind>
  void set(int64_t node, const std::string& name, T value) {
    description_.nodes.at(node).attributes[name.c_str()] = attribute_from(std::move(value), kind);
  }

  // A dimension of -1 may differ from run to run.
  void declare(const Value& value, int64_t dtype, const std::vector<int64_t>& shape) {
    declared(value) = dense_view(nullptr, static_cast<ge::DataType>(dtype), shape_of(shape));
  }

  void set_constant(const Value& value, const at::Tensor& tensor) { declared(value) = view_of(tensor.cpu()); }

  void compile(const std::string& name, const std::vector<Value>& outputs) {
    description_.name = name.c_str();
    for (const Value& output : outputs) description_.outputs.push_back(graph_value(output));
    compiled_.emplace(std::move(description_));
  }

  std::vector<at::Tensor> run(const std::vector<at::Tensor>& inputs) {
    const auto on_device =
        std::ranges::find_if(inputs, [](const at::Tensor& input) { return input.is_privateuseone(); });
    const c10::DeviceIndex device =
        resolve_device(on_device != inputs.end() ? on_device->device().index() : -1);
    std::vector<TensorView> views;
    for (const at::Tensor& input : inputs) views.push_back(view_of(input));
    std::vector<at::Tensor> outputs;
    for (OwnedTensor& output : compiled_.value().run(views, current_stream(device).handle())) {
      outputs.push_back(tensor_over(output.view, hold(output.view.data, std::move(output.owner), device)));
    }
    return outputs;
  }

  std::string dot() const {
    std::ostringstream text;
    compiled_.value().write_dot(text);
    return text.str();
  }

 private:
  TensorView& declared(const Value& value) {
    return description_.nodes.at(std::get<0>(value)).outputs.at(std::get<1>(value)).declared;
  }

  GraphDescription description_;
  std::optional<CompiledGraph> compiled_;
};

TORCH_LIBRARY_FRAGMENT(belay, m) {
  using Kind = Attribute::Kind;
  m.class_<Graph>("Graph")
      .def(torch::init<>())
      .def("add_node", &Graph::add_node)
      .def("connect", &Graph::connect)
      .def("set_bool", &Graph::set<bool, Kind::Bool>)
      .def("set_int", &Graph::set<int64_t, Kind::Int>)
      .def("set_float", &Graph::set<double, Kind::Float>)
      .def("set_str", &Graph::set<std::string, Kind::String>)
      .def("set_bools", &Graph::set<c10::List<bool>, Kind::Bools>)
      .def("set_ints", &Graph::set<c10::List<int64_t>, Kind::Ints>)
      .def("set_floats", &Graph::set<c10::List<double>, Kind::Floats>)
      .def("set_int_lists", &Graph::set<c10::List<c10::List<int64_t>>, Kind::IntLists>)
      .def("declare", &Graph::declare)
      .def("set_constant", &Graph::set_constant)
      .def("compile", &Graph::compile)
      .def("run", &Graph::run)
      .def("dot", &Graph::dot);
}

}  // namespace
}  // namespace belay::npu
