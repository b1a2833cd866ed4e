#pragma once

// Plugins that map a TensorFlow, ONNX or Caffe model's nodes to operators. They compile, so that packages
// that hold them build, but Belay reads no model files and never calls them.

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

// Copies the attributes.
Status AutoMappingByOpFn(const ge::Operator& op_src, ge::Operator& op);

class OpRegistrationData {
 public:
  explicit OpRegistrationData(const belay::NameText&) {}

  OpRegistrationData& FrameworkType(domi::FrameworkType) { return *this; }
  OpRegistrationData& OriginOpType(const belay::NameText&) { return *this; }
  OpRegistrationData& OriginOpType(std::initializer_list<belay::NameText>) { return *this; }
  OpRegistrationData& OriginOpType(const std::vector<ge::AscendString>&) { return *this; }
  OpRegistrationData& ParseParamsByOperatorFn(const ParseParamByOpFunc&) { return *this; }
  OpRegistrationData& ParseOpToGraphFn(const ParseOpToGraphFunc&) { return *this; }
  OpRegistrationData& ImplyType(domi::ImplyType) { return *this; }
};

}  // namespace domi

#define REGISTER_CUSTOM_OP(name) \
  BELAY_REGISTRATION(::domi::OpRegistrationData) = ::domi::OpRegistrationData(name)
