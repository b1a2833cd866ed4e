#include <gmock/gmock.h>

#include <sstream>

#include "acl/acl.h"
#include "array_ops.h"
#include "belay/graph/compiled_graph.h"
#include "belay/operator/executor.h"
#include "ge/ge_api.h"
#include "graph/custom_op.h"
#include "op_common/op_host/infershape_broadcast_util.h"
#include "register/op_def_registry.h"
#include "runtime/memory.h"

namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// y = offset + the sum of xs, which are of one size.
struct Total : ops::OpDef {
  explicit Total(const char* name) : OpDef(name) {
    Input("xs").ParamType(ops::DYNAMIC).DataType({ge::DT_FLOAT});
    Input("first").DataType({ge::DT_FLOAT});
    Attr("offset").AttrType(ops::OPTIONAL).Float(0);
    Output("y").DataType({ge::DT_FLOAT});
    SetInferShape([](gert::InferShapeContext* context) {
      return Ops::Base::InferShape4Broadcast(context, context->GetInputsNum());
    });
  }
};
OP_ADD(Total);

void total(const belay::OperatorCall& call) {
  const belay::TensorView& y = call.outputs.tensors[0];
  const float* offset = call.attributes[0].as<float>();
  for (int64_t i = 0; i < y.shape.GetShapeSize(); ++i) {
    float sum = offset ? *offset : 0;
    for (const belay::TensorView& x : call.inputs.tensors) sum += static_cast<float*>(x.data)[i];
    static_cast<float*>(y.data)[i] = sum;
  }
}
const bool kFused = belay::register_fused("Total", total);

}  // namespace

namespace ge {

// clang-format off
REG_OP(Total)
    .DYNAMIC_INPUT(xs, TensorType({DT_FLOAT}))
    .INPUT(first, TensorType({DT_FLOAT}))
    .OUTPUT(y, TensorType({DT_FLOAT}))
    .ATTR(offset, Float, 0)
    .OP_END_FACTORY_REG(Total)

REG_OP(Head)
    .INPUT(x, "T")
    .OUTPUT(y, "T")
    .REQUIRED_ATTR(count, Int)
    .ATTR(notes, ListString, {})
    .DATATYPE(T, TensorType({DT_FLOAT}))
    .OP_END_FACTORY_REG(Head)
    // clang-format on

    // The first `count` elements.
    class Head : public EagerExecuteOp {
  graphStatus Execute(gert::EagerOpExecutionContext* context) override {
    const gert::Tensor* x = context->GetInputTensor(0);
    const int64_t count = *context->GetAttrs()->GetInt(0);
    gert::Tensor* y = context->MallocOutputTensor(0, {{count}, {count}}, x->GetFormat(), x->GetDataType());
    if (y == nullptr) return GRAPH_FAILED;
    return aclrtMemcpyAsync(y->GetAddr(), y->GetSize(), x->GetAddr(), y->GetSize(),
                            ACL_MEMCPY_DEVICE_TO_DEVICE, context->GetStream());
  }
};
REG_AUTO_MAPPING_OP(Head);

}  // namespace ge

namespace {

ge::TensorDesc floats(int64_t count) { return ge::TensorDesc(ge::Shape({count})); }

ge::Tensor tensor_of(const std::vector<float>& values) {
  return {floats(std::ssize(values)), reinterpret_cast<const uint8_t*>(values.data()),
          values.size() * sizeof(float)};
}

std::vector<float> values_of(const ge::Tensor& tensor) {
  const auto* first = reinterpret_cast<const float*>(tensor.GetData());
  return {first, first + tensor.GetSize() / sizeof(float)};
}

class Session : public ::testing::Test {
 protected:
  Session() {
    ge::GEInitialize(belay::GeOptions());
    x.update_output_desc_y(floats(-1));
  }

  // Returns the error, if there is one.
  std::string run(const std::vector<ge::Operator>& ends, const std::vector<ge::Tensor>& inputs) {
    ge::Graph graph("test");
    graph.SetInputs({x}).SetOutputs(ends);
    const bool ran =
        session.AddGraph(++id, graph) == ge::SUCCESS && session.RunGraph(id, inputs, outputs) == ge::SUCCESS;
    return ran ? "" : ge::GEGetErrorMsg();
  }

  ge::Session session{belay::GeOptions()};
  uint32_t id = 0;
  ge::op::Data x{"x"};
  std::vector<ge::Tensor> outputs;
};

TEST_F(Session, RunsConstantsDynamicPortsAndCustomOperators) {
  const auto constant = ge::op::Const().set_attr_value(tensor_of({10, 20, 30}));
  auto sum = ge::op::Total("sum").set_input_first(x).create_dynamic_input_xs(2).set_attr_offset(0.5);
  sum.set_dynamic_input_xs(0, constant).set_dynamic_input_xs(1, x);
  ASSERT_EQ(run({ge::op::Head().set_input_x(sum).set_attr_count(2), sum, x}, {tensor_of({1, 2, 3})}), "");
  EXPECT_THAT(values_of(outputs.at(0)), ElementsAre(12.5, 24.5));
  EXPECT_THAT(values_of(outputs.at(1)), ElementsAre(12.5, 24.5, 36.5));
  EXPECT_THAT(values_of(outputs.at(2)), ElementsAre(1, 2, 3));
}

TEST_F(Session, TakesWhatNothingReadsAsOutputsAndOrdersInputsByIndex) {
  auto second = ge::op::Data("second").set_attr_index(1);
  ge::Operator made =
      ge::OperatorFactory::CreateOperator("made", "Total").SetInput("first", x).SetAttr("offset", 1.0f);
  ge::Graph graph;
  graph.SetInputs({second, x});
  ASSERT_EQ(session.AddGraph(0, graph), ge::SUCCESS);
  ASSERT_EQ(session.RunGraph(0, {tensor_of({1}), tensor_of({5})}, outputs), ge::SUCCESS);
  EXPECT_THAT(values_of(outputs.at(0)), ElementsAre(5));
  EXPECT_THAT(values_of(outputs.at(1)), ElementsAre(2));
}

TEST_F(Session, NamesMistakesAndLivesOn) {
  const std::vector<ge::Tensor> inputs = {tensor_of({1, 2})};
  EXPECT_THAT(run({ge::op::Total("lonely")}, inputs),
              HasSubstr("Total node 'lonely': the input first is not connected"));
  EXPECT_THAT(run({ge::op::Total("gap").set_input_first(x).create_dynamic_input_xs(1)}, inputs),
              HasSubstr("the input xs0 is not connected"));
  EXPECT_THAT(run({ge::op::Total("typo").SetInput("frist", x)}, inputs),
              HasSubstr("'typo': it has no input frist"));
  EXPECT_THAT(run({ge::op::Head("bare").set_input_x(x)}, inputs),
              HasSubstr("'bare': the attribute count is missing"));
  EXPECT_THAT(run({ge::op::Head("bad").set_input_x(x).set_attr_count(-1)}, inputs),
              HasSubstr("'bad': Execute failed for x DT_FLOAT[2]"));
  EXPECT_THAT(run({x}, {}), HasSubstr("has 1 inputs, and was given 0"));
  EXPECT_THAT(run({x}, {ge::Tensor(floats(4))}),
              HasSubstr("input 0 holds 0 bytes, and its 4 elements of DT_FLOAT need 16"));
  EXPECT_THAT(run({x}, {ge::Tensor(ge::TensorDesc(ge::Shape({0, 1})))}),
              HasSubstr("'x' is DT_FLOAT[-1], and input 0 is DT_FLOAT[0, 1]"));

  ge::op::Total a("a");
  a.set_input_first(ge::op::Total("b").set_input_first(a));
  EXPECT_THAT(run({a}, inputs), HasSubstr("the graph has a cycle: a -> b -> a"));
  a.set_input_first(x);
  EXPECT_EQ(run({a}, inputs), "");
}

TEST_F(Session, RunsAndFreesAChainDeeperThanTheStack) {
  ge::Operator last = x;
  for (int i = 0; i < 30'000; ++i) last = ge::op::Total().set_input_first(last).set_attr_offset(1);
  ASSERT_EQ(run({last}, {tensor_of({0})}), "");
  EXPECT_THAT(values_of(outputs.at(0)), ElementsAre(30'000));
}

belay::GraphDescription chain(uint32_t length) {
  belay::GraphDescription graph{
      "a \"chain\"", {{"Data", "x", {}, {{"y", belay::undeclared()}}}}, {0}, {{length, 0}}};
  for (uint32_t i = 0; i < length; ++i)
    graph.nodes.push_back({"Total", "step", {{"first", {i, 0}}}, {{"y", belay::undeclared()}}});
  return graph;
}

TEST(CompiledGraph, PlansAgainOnlyForNewShapes) {
  belay::CompiledGraph graph(chain(5));
  std::vector<float> values(8, 3);
  for (const auto [count, plans] : {std::pair{8, 5}, {8, 5}, {4, 10}, {4, 10}}) {
    const auto outputs = graph.run({belay::dense_view(values.data(), ge::DT_FLOAT, {count})});
    EXPECT_EQ(outputs.at(0).view.shape, gert::Shape{count});
    EXPECT_EQ(graph.plans_made(), plans);
  }
}

TEST(CompiledGraph, KeepsOnlyLiveTensors) {
  belay::CompiledGraph graph(chain(20));
  std::vector<float> values(1 << 14);
  const belay::TensorView input = belay::dense_view(values.data(), ge::DT_FLOAT, {std::ssize(values)});
  const uint64_t before = belay::memory_use(0).bytes;
  belay::reset_peak_memory_use(0);
  graph.run({input});
  EXPECT_LT(belay::memory_use(0).peak_bytes - before, 3 * input.bytes());
  EXPECT_EQ(belay::memory_use(0).bytes, before);
}

TEST(CompiledGraph, InfersUnknownDimensionsAndDrawsThem) {
  belay::CompiledGraph graph(chain(1));
  EXPECT_EQ(graph.infer({belay::dense_view(nullptr, ge::DT_FLOAT, {-1, 4})}).at(0).shape,
            (gert::Shape{-1, 4}));
  std::ostringstream dot;
  graph.write_dot(dot);
  EXPECT_THAT(dot.str(), HasSubstr(R"(digraph "a \"chain\"")"));
  EXPECT_THAT(dot.str(), HasSubstr(R"(n1 -> output0 [label="DT_FLOAT[-1, 4]"])"));
}

TEST(CompiledGraph, NamesAnOperatorThatIsNotInstalled) {
  belay::GraphDescription graph = chain(1);
  graph.nodes[1].type = "Missing";
  EXPECT_THAT([&] { belay::CompiledGraph{graph}; },
              ::testing::ThrowsMessage<std::exception>(
                  HasSubstr("no installed package defines the operator Missing")));
}

}  // namespace
