#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "belay/operator/executor.h"
#include "ge_node.h"
#include "graph/custom_registry.h"
#include "graph/operator_factory.h"
#include "operator/names.h"

namespace belay {
namespace {

using Slots = GeNode::Slots;

size_t index_of(const Slots& slots, const ge::AscendString& name) {
  return std::ranges::find(slots, name, &GeNode::Slot::name) - slots.begin();
}

ge::TensorDesc desc_at(const Slots& slots, size_t index) {
  return index < slots.size() ? slots[index].desc.value_or(ge::TensorDesc()) : ge::TensorDesc();
}

ge::graphStatus set_desc(Slots& slots, size_t index, const ge::TensorDesc& desc) {
  if (index >= slots.size()) return ge::GRAPH_FAILED;
  slots[index].desc = desc;
  return ge::GRAPH_SUCCESS;
}

void add_port(std::vector<PortDefinition>& ports, Slots& slots, PortDefinition port) {
  if (port.presence != Presence::Dynamic) slots.push_back({port.name, port.name});
  ports.push_back(std::move(port));
}

// Gives a dynamic port its tensors, in the port's place among the others.
void set_instances(std::vector<PortDefinition>& ports, Slots& slots, const ge::AscendString& name,
                   uint32_t count) {
  const auto position = [&](const ge::AscendString& port) {
    return std::ranges::find(ports, port, &PortDefinition::name) - ports.begin();
  };
  if (std::ranges::count(ports, name, &PortDefinition::name) == 0) ports.push_back({name, Presence::Dynamic});
  std::erase_if(slots, [&](const GeNode::Slot& slot) { return slot.port == name; });
  for (uint32_t i = 0; i < count; ++i) slots.push_back({name, instance_name(name.GetString(), i)});
  std::ranges::stable_sort(slots, {}, [&](const GeNode::Slot& slot) { return position(slot.port); });
}

void note_mistake(GeNode& node, const std::string& mistake) {
  if (node.mistake.empty()) node.mistake = mistake;
}

// What is done to an empty handle is done to a node that no graph can hold.
GeNode& node_of(const ge::Operator& op) {
  thread_local std::optional<GeNode> nobody;
  return op.node() ? *op.node() : nobody.emplace();
}

// Reads a list of `Stored` if the value is a vector, and otherwise one.
template <class Stored, class Value>
ge::graphStatus read(const ge::Operator& op, const ge::AscendString& name, Attribute::Kind kind,
                     Value& value) {
  const GeNode& node = node_of(op);
  const auto found = node.attributes.find(name);
  if (found == node.attributes.end() || found->second.kind() != kind) return ge::GRAPH_FAILED;
  if constexpr (std::is_same_v<Value, std::vector<Stored>>) {
    const auto* list = found->second.as<gert::TypedContinuousVector<Stored>>();
    value.assign(list->GetData(), list->GetData() + list->GetSize());
  } else if constexpr (std::is_same_v<Stored, char>) {
    value = found->second.as<char>();
  } else {
    value = static_cast<Value>(*found->second.as<Stored>());
  }
  return ge::GRAPH_SUCCESS;
}

}  // namespace

// A chain of nodes is let go in a loop, because it may be longer than the stack is deep.
GeNode::~GeNode() {
  std::vector<std::shared_ptr<GeNode>> sources;
  const auto take_sources = [&sources](GeNode& node) {
    for (Slot& input : node.inputs) sources.push_back(std::move(input.source));
    std::ranges::move(node.after, std::back_inserter(sources));
  };
  for (take_sources(*this); !sources.empty();) {
    const std::shared_ptr<GeNode> source = std::move(sources.back());
    sources.pop_back();
    if (source.use_count() == 1) take_sources(*source);
  }
}

NameText instance_name(const char* port, uint32_t index) { return port + std::to_string(index); }

Declaration& Declaration::input(const char* name, Presence presence, const ge::TensorType& dtypes) {
  GeNode& node = node_of(op_);
  add_port(
      node.prototype.inputs, node.inputs,
      {.name = name, .presence = presence, .dtypes = dtypes.types, .dtypes_are_free = !dtypes.types.empty()});
  return *this;
}

Declaration& Declaration::input(const char* name, Presence presence, const char* symbol) {
  GeNode& node = node_of(op_);
  node.symbols.emplace_back(node.prototype.inputs.size(), symbol);
  add_port(node.prototype.inputs, node.inputs, {name, presence});
  return *this;
}

Declaration& Declaration::output(const char* name, Presence presence) {
  GeNode& node = node_of(op_);
  add_port(node.prototype.outputs, node.outputs, {name, presence});
  return *this;
}

Declaration& Declaration::symbol(const char* name, const ge::TensorType& dtypes) {
  GeNode& node = node_of(op_);
  for (const auto& [port, symbol] : node.symbols) {
    if (symbol != name) continue;
    node.prototype.inputs[port].dtypes = dtypes.types;
    node.prototype.inputs[port].dtypes_are_free = !dtypes.types.empty();
  }
  return *this;
}

Declaration& Declaration::adopt_attribute(const char* name, bool required) {
  GeNode& node = node_of(op_);
  const Attribute value = node.attributes[name];
  node.prototype.attributes.push_back({name, required && value.kind() != Attribute::Kind::None, value});
  if (required) node.attributes.erase(name);
  return *this;
}

}  // namespace belay

namespace ge {

using belay::node_of;
using Kind = belay::Attribute::Kind;

Operator::Operator(Name name, Name type) : node_(std::make_shared<belay::GeNode>()) {
  static std::atomic<uint64_t> unnamed = 0;
  node_->name =
      name.GetLength() != 0 ? name : belay::NameText(fmt::format("{}_{}", type.GetString(), unnamed++));
  node_->prototype.type = type;
}

Operator OperatorFactory::CreateOperator(const belay::NameText& operator_name,
                                         const belay::NameText& operator_type) {
  const belay::OperatorType* installed = belay::look_up_operator(operator_type.GetString());
  const auto prototype = installed ? belay::definition_of(*installed) : belay::find_prototype(operator_type);
  if (!prototype) return {};
  Operator made(operator_name, operator_type);
  belay::GeNode& node = *made.node();
  for (const belay::PortDefinition& port : prototype->inputs)
    belay::add_port(node.prototype.inputs, node.inputs, port);
  for (const belay::PortDefinition& port : prototype->outputs)
    belay::add_port(node.prototype.outputs, node.outputs, port);
  node.prototype.attributes = prototype->attributes;
  return made;
}

belay::OperatorDefinition Operator::prototype() const { return node_of(*this).prototype; }

graphStatus Operator::GetName(AscendString& name) const {
  name = node_of(*this).name;
  return IsEmpty() ? GRAPH_FAILED : GRAPH_SUCCESS;
}

graphStatus Operator::GetOpType(AscendString& type) const {
  type = node_of(*this).prototype.type;
  return IsEmpty() ? GRAPH_FAILED : GRAPH_SUCCESS;
}

Operator& Operator::SetInput(uint32_t dst_index, const Operator& src_oprt, uint32_t src_index) {
  belay::GeNode& node = node_of(*this);
  if (dst_index >= node.inputs.size()) {
    belay::note_mistake(node, fmt::format("it has no input {}", dst_index));
  } else if (!src_oprt.IsEmpty()) {
    node.inputs[dst_index].source = src_oprt.node_;
    node.inputs[dst_index].source_output = src_index;
    src_oprt.node_->readers.push_back(node_);
  }
  return *this;
}

Operator& Operator::SetInput(Name dst_name, const Operator& src_oprt, uint32_t index) {
  belay::GeNode& node = node_of(*this);
  const size_t input = belay::index_of(node.inputs, dst_name);
  if (input == node.inputs.size())
    belay::note_mistake(node, fmt::format("it has no input {}", dst_name.GetString()));
  return SetInput(static_cast<uint32_t>(input), src_oprt, index);
}

Operator& Operator::SetInput(Name dst_name, const Operator& src_oprt, Name name) {
  const size_t output = belay::index_of(node_of(src_oprt).outputs, name);
  if (output == src_oprt.GetOutputsSize()) {
    const std::string source = src_oprt.GetName();
    belay::note_mistake(node_of(*this), fmt::format("its input {} reads {} of '{}', which has no such output",
                                                    dst_name.GetString(), name.GetString(), source));
  }
  return SetInput(dst_name, src_oprt, static_cast<uint32_t>(output));
}

Operator& Operator::AddControlInput(const Operator& src_oprt) {
  if (!src_oprt.IsEmpty()) node_of(*this).after.push_back(src_oprt.node_);
  return *this;
}

void Operator::DynamicInputRegister(Name name, uint32_t num, bool) {
  belay::GeNode& node = node_of(*this);
  belay::set_instances(node.prototype.inputs, node.inputs, name, num);
}

void Operator::DynamicOutputRegister(Name name, uint32_t num, bool) {
  belay::GeNode& node = node_of(*this);
  belay::set_instances(node.prototype.outputs, node.outputs, name, num);
}

size_t Operator::GetInputsSize() const { return node_of(*this).inputs.size(); }

size_t Operator::GetOutputsSize() const { return node_of(*this).outputs.size(); }

TensorDesc Operator::GetInputDesc(uint32_t index) const {
  return belay::desc_at(node_of(*this).inputs, index);
}

TensorDesc Operator::GetInputDescByName(Name name) const {
  return GetInputDesc(belay::index_of(node_of(*this).inputs, name));
}

graphStatus Operator::UpdateInputDesc(Name name, const TensorDesc& tensor_desc) {
  belay::GeNode& node = node_of(*this);
  return belay::set_desc(node.inputs, belay::index_of(node.inputs, name), tensor_desc);
}

TensorDesc Operator::GetOutputDesc(uint32_t index) const {
  return belay::desc_at(node_of(*this).outputs, index);
}

TensorDesc Operator::GetOutputDescByName(Name name) const {
  return GetOutputDesc(belay::index_of(node_of(*this).outputs, name));
}

graphStatus Operator::UpdateOutputDesc(uint32_t index, const TensorDesc& tensor_desc) {
  return belay::set_desc(node_of(*this).outputs, index, tensor_desc);
}

graphStatus Operator::UpdateOutputDesc(Name name, const TensorDesc& tensor_desc) {
  return UpdateOutputDesc(belay::index_of(node_of(*this).outputs, name), tensor_desc);
}

Operator& Operator::SetAttr(Name name, const belay::Attribute& value) {
  node_of(*this).attributes[name] = value;
  return *this;
}

Operator& Operator::SetAttr(Name name, const Tensor& value) {
  node_of(*this).tensors[name] = value;
  return *this;
}

graphStatus Operator::GetAttr(Name name, int64_t& value) const {
  return belay::read<int64_t>(*this, name, Kind::Int, value);
}
graphStatus Operator::GetAttr(Name name, int32_t& value) const {
  return belay::read<int64_t>(*this, name, Kind::Int, value);
}
graphStatus Operator::GetAttr(Name name, DataType& value) const {
  return belay::read<int64_t>(*this, name, Kind::Int, value);
}
graphStatus Operator::GetAttr(Name name, float& value) const {
  return belay::read<float>(*this, name, Kind::Float, value);
}
graphStatus Operator::GetAttr(Name name, bool& value) const {
  return belay::read<bool>(*this, name, Kind::Bool, value);
}
graphStatus Operator::GetAttr(Name name, AscendString& value) const {
  return belay::read<char>(*this, name, Kind::String, value);
}
graphStatus Operator::GetAttr(Name name, OpListInt& value) const {
  return belay::read<int64_t>(*this, name, Kind::Ints, value);
}
graphStatus Operator::GetAttr(Name name, OpListFloat& value) const {
  return belay::read<float>(*this, name, Kind::Floats, value);
}
graphStatus Operator::GetAttr(Name name, OpListBool& value) const {
  return belay::read<bool>(*this, name, Kind::Bools, value);
}

graphStatus Operator::GetAttr(Name name, Tensor& value) const {
  const belay::GeNode& node = node_of(*this);
  if (!node.tensors.contains(name)) return GRAPH_FAILED;
  value = node.tensors.at(name);
  return GRAPH_SUCCESS;
}

}  // namespace ge
