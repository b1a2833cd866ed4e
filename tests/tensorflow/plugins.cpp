// Maps TensorFlow's and ONNX's nodes to the operator ScaledSum, which adds 100 to scale * sum(xs).

#include <cstdlib>
#include <cstring>

#include "array_ops.h"
#include "graph/operator_factory.h"
#include "register/register.h"

namespace domi {

static Status MapAddN(const ge::Operator& source, ge::Operator& op) {
  return AutoMappingByOpFnDynamic(source, op, {{kInput, "xs", 2, "N", 1}});
}
REGISTER_CUSTOM_OP("ScaledSum")
    .FrameworkType(TENSORFLOW)
    .OriginOpType("AddN")
    .ParseParamsByOperatorFn(MapAddN);

static Status MapLeakyRelu(const ge::Operator& source, ge::Operator& op) {
  float alpha = 0;
  op.DynamicInputRegister("xs", 1);
  if (source.GetAttr("alpha", alpha) != ge::GRAPH_SUCCESS) return FAILED;
  op.SetAttr("scale", alpha);
  return SUCCESS;
}
REGISTER_CUSTOM_OP("ScaledSum")
    .FrameworkType(TENSORFLOW)
    .OriginOpType("LeakyRelu")
    .ParseParamsByOperatorFn(MapLeakyRelu);

static Status MapWeigh(const ge::Operator& source, ge::Operator& op) {
  ge::AscendString json;
  if (source.GetAttr("attribute", json) != ge::GRAPH_SUCCESS) return FAILED;
  const char* field = std::strstr(json.GetString(), "\"f\":\"");
  if (field == nullptr) return FAILED;
  op.DynamicInputRegister("xs", source.GetInputsSize());
  op.SetAttr("scale", std::strtof(field + 5, nullptr));
  return SUCCESS;
}
REGISTER_CUSTOM_OP("ScaledSum")
    .FrameworkType(ONNX)
    .OriginOpType({"mine::1::Weigh", "mine::2::Weigh"})
    .ParseParamsByOperatorFn(MapWeigh);

// (a + b) + b
static Status Expand(const ge::Operator&, ge::Graph& graph) {
  const ge::Operator a = ge::op::Data().set_attr_index(0), b = ge::op::Data().set_attr_index(1);
  ge::Operator sum = a;
  for (const char* name : {"first", "second"})
    sum = ge::OperatorFactory::CreateOperator(name, "Add").SetInput("x1", sum).SetInput("x2", b);
  graph.SetInputs({b, a}).SetOutputs({sum});
  return SUCCESS;
}
REGISTER_CUSTOM_OP("PartitionedCall")
    .FrameworkType(ONNX)
    .OriginOpType("mine::2::AddTwice")
    .ParseOpToGraphFn(Expand);

}  // namespace domi
