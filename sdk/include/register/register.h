#pragma once

// Plugins that map the nodes of a TensorFlow or ONNX model to operators.

#include "graph/graph.h"
#include "register/op_impl_registry.h"

namespace domi {

using ge::FAILED;
using ge::Status;
using ge::SUCCESS;

enum FrameworkType { CAFFE = 0, MINDSPORE = 1, TENSORFLOW = 3, ANDROID_NN, ONNX };
enum class ImplyType : unsigned { BUILDIN, TVM, CUSTOM, AI_CPU, CCE, GELOCAL, HCCL };

using ParseParamByOpFunc = std::function<Status(const ge::Operator&, ge::Operator&)>;
using ParseOpToGraphFunc = std::function<Status(const ge::Operator&, ge::Graph&)>;

enum DynamicType : int16_t { kInvalid, kInput, kOutput };

// A dynamic port, and the attribute that counts its tensors or has a member for each.
struct DynamicInputOutputInfo {
  DynamicInputOutputInfo(DynamicType type = kInvalid, const char* port_name = nullptr,
                         int64_t port_name_len = 0, const char* attr_name = nullptr,
                         int64_t attr_name_len = 0)
      : type(type),
        port_name(port_name),
        port_name_len(port_name_len),
        attr_name(attr_name),
        attr_name_len(attr_name_len) {}

  DynamicType type;
  const char* port_name;
  int64_t port_name_len;
  const char* attr_name;
  int64_t attr_name_len;
};

// Both copy the attributes.
Status AutoMappingByOpFn(const ge::Operator& op_src, ge::Operator& op);
Status AutoMappingByOpFnDynamic(const ge::Operator& op_src, ge::Operator& op,
                                const std::vector<DynamicInputOutputInfo>& dynamic_name_attr_value);

}  // namespace domi

namespace belay {

struct ParserPlugin {
  ge::AscendString type;
  domi::FrameworkType framework;
  std::vector<ge::AscendString> origin_types;
  domi::ParseParamByOpFunc set_attributes;
  domi::ParseOpToGraphFunc expand;
};

}  // namespace belay

namespace domi {

class OpRegistrationData {
 public:
  explicit OpRegistrationData(const belay::NameText& type) : plugin_{type, CAFFE, {}, {}, {}} {}

  OpRegistrationData& FrameworkType(domi::FrameworkType framework) {
    plugin_.framework = framework;
    return *this;
  }
  OpRegistrationData& OriginOpType(const std::vector<ge::AscendString>& types) {
    plugin_.origin_types.insert(plugin_.origin_types.end(), types.begin(), types.end());
    return *this;
  }
  OpRegistrationData& OriginOpType(std::initializer_list<belay::NameText> types) {
    return OriginOpType(std::vector<ge::AscendString>(types.begin(), types.end()));
  }
  OpRegistrationData& OriginOpType(const belay::NameText& type) { return OriginOpType({type}); }
  OpRegistrationData& ParseParamsByOperatorFn(const ParseParamByOpFunc& function) {
    plugin_.set_attributes = function;
    return *this;
  }
  OpRegistrationData& ParseOpToGraphFn(const ParseOpToGraphFunc& function) {
    plugin_.expand = function;
    return *this;
  }
  OpRegistrationData& ImplyType(domi::ImplyType) { return *this; }

 private:
  friend struct OpReceiver;
  belay::ParserPlugin plugin_;
};

struct OpReceiver {
  OpReceiver(const OpRegistrationData& data);
};

}  // namespace domi

#define REGISTER_CUSTOM_OP(name) \
  BELAY_REGISTRATION(const ::domi::OpReceiver) = ::domi::OpRegistrationData(name)
