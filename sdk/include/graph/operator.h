#pragma once

#include <map>
#include <string>

#include "belay/operator/definition.h"
#include "graph/tensor.h"

namespace belay {

struct GeNode;

// Text from any of the types in which programs hold it.
struct NameText : ge::AscendString {
  NameText(const char* text) : AscendString(text) {}
  NameText(const std::string& text) : AscendString(text.c_str()) {}
  NameText(const AscendString& text) : AscendString(text) {}
};

}  // namespace belay

namespace ge {

using std::map;
using std::shared_ptr;
using std::string;
using std::vector;

// A handle to a node: copies share it, and a node keeps alive those that it reads. A mistake, such as a port
// that does not exist, is kept and reported when a Session is given the graph.
class Operator {
  using Name = const belay::NameText&;

 public:
  using OpInt = int64_t;
  using OpFloat = float;
  using OpBool = bool;
  using OpString = std::string;
  using OpType = DataType;
  using OpTensor = Tensor;
  using OpListInt = std::vector<int64_t>;
  using OpListFloat = std::vector<float>;
  using OpListBool = std::vector<bool>;
  using OpListString = std::vector<std::string>;
  using OpListType = std::vector<DataType>;
  using OpListListInt = std::vector<std::vector<int64_t>>;

  Operator() = default;
  explicit Operator(Name type) : Operator("", type) {}
  Operator(Name name, Name type);
  Operator(const Operator&) = default;
  Operator& operator=(const Operator&) = default;
  virtual ~Operator() = default;

  bool IsEmpty() const { return node_ == nullptr; }
  graphStatus GetName(AscendString& name) const;
  graphStatus GetOpType(AscendString& type) const;
  std::string GetName() const { return Text(&Operator::GetName); }
  std::string GetOpType() const { return Text(&Operator::GetOpType); }

  // The tensors of a dynamic port x are named x0, x1 and so on.
  Operator& SetInput(Name dst_name, const Operator& src_oprt, uint32_t index = 0);
  Operator& SetInput(Name dst_name, const Operator& src_oprt, Name name);
  Operator& SetInput(uint32_t dst_index, const Operator& src_oprt, uint32_t src_index);
  Operator& AddControlInput(const Operator& src_oprt);
  void DynamicInputRegister(Name name, uint32_t num, bool is_push_back = true);
  void DynamicOutputRegister(Name name, uint32_t num, bool is_push_back = true);
  size_t GetInputsSize() const;
  size_t GetOutputsSize() const;

  TensorDesc GetInputDesc(uint32_t index) const;
  TensorDesc GetInputDescByName(Name name) const;
  TensorDesc GetInputDesc(const std::string& name) const { return GetInputDescByName(name); }
  graphStatus UpdateInputDesc(Name name, const TensorDesc& tensor_desc);
  TensorDesc GetOutputDesc(uint32_t index) const;
  TensorDesc GetOutputDescByName(Name name) const;
  TensorDesc GetOutputDesc(const std::string& name) const { return GetOutputDescByName(name); }
  graphStatus UpdateOutputDesc(Name name, const TensorDesc& tensor_desc);
  graphStatus UpdateOutputDesc(uint32_t index, const TensorDesc& tensor_desc);

  Operator& SetAttr(Name name, const belay::Attribute& value);
  Operator& SetAttr(Name name, const Tensor& value);
  Operator& SetAttr(Name name, int64_t value) { return Set(name, value); }
  Operator& SetAttr(Name name, int32_t value) { return Set<int64_t>(name, value); }
  Operator& SetAttr(Name name, uint32_t value) { return Set<int64_t>(name, value); }
  Operator& SetAttr(Name name, DataType value) { return Set<int64_t>(name, value); }
  Operator& SetAttr(Name name, float value) { return Set(name, value); }
  Operator& SetAttr(Name name, bool value) { return Set(name, value); }
  Operator& SetAttr(Name name, const char* value) { return Set(name, value); }
  Operator& SetAttr(Name name, const std::string& value) { return Set(name, value.c_str()); }
  Operator& SetAttr(Name name, const AscendString& value) { return Set(name, value.GetString()); }
  Operator& SetAttr(Name name, const OpListInt& value) { return Set(name, value); }
  Operator& SetAttr(Name name, std::initializer_list<int64_t> value) { return Set<OpListInt>(name, value); }
  Operator& SetAttr(Name name, const std::vector<int32_t>& value) {
    return Set(name, OpListInt(value.begin(), value.end()));
  }
  Operator& SetAttr(Name name, const OpListType& value) {
    return Set(name, OpListInt(value.begin(), value.end()));
  }
  Operator& SetAttr(Name name, const OpListFloat& value) { return Set(name, value); }
  Operator& SetAttr(Name name, const OpListBool& value) { return Set(name, value); }
  Operator& SetAttr(Name name, const OpListListInt& value) { return Set(name, value); }
  // No OpDef can declare a list of strings, so no operator could read one.
  Operator& SetAttr(Name name, const OpListString&) { return SetAttr(name, belay::Attribute()); }

  // These fail, and leave `value` alone, unless the attribute is there and of that kind.
  graphStatus GetAttr(Name name, int64_t& value) const;
  graphStatus GetAttr(Name name, int32_t& value) const;
  graphStatus GetAttr(Name name, DataType& value) const;
  graphStatus GetAttr(Name name, float& value) const;
  graphStatus GetAttr(Name name, bool& value) const;
  graphStatus GetAttr(Name name, AscendString& value) const;
  graphStatus GetAttr(Name name, Tensor& value) const;
  graphStatus GetAttr(Name name, OpListInt& value) const;
  graphStatus GetAttr(Name name, OpListFloat& value) const;
  graphStatus GetAttr(Name name, OpListBool& value) const;
  graphStatus GetAttr(Name name, std::string& value) const {
    AscendString text;
    if (GetAttr(name, text) != GRAPH_SUCCESS) return GRAPH_FAILED;
    value = text.GetString();
    return GRAPH_SUCCESS;
  }

  // The ports and attributes that it was declared with.
  belay::OperatorDefinition prototype() const;
  const std::shared_ptr<belay::GeNode>& node() const { return node_; }

 private:
  template <class T>
  Operator& Set(Name name, const T& value) {
    return SetAttr(name, belay::Attribute(value));
  }
  std::string Text(graphStatus (Operator::*get)(AscendString&) const) const {
    AscendString text;
    (this->*get)(text);
    return text.GetString();
  }

  std::shared_ptr<belay::GeNode> node_;
};

}  // namespace ge
