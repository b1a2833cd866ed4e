// Lets the NumPy tests run Xdivy as a graph node. One graph of unknown rank serves each dtype.

#include <cstring>

#include "all_ops.h"
#include "ge/ge_api.h"

// The rank of each of the three tensors, followed by its dimensions, is in `shapes`.
extern "C" int run_xdivy_graph(int dtype, const int64_t* shapes, uint8_t* const* data) {
  const std::map<std::string, std::string> options = {{"ge.exec.deviceId", "0"}};
  static const ge::Status initialized = ge::GEInitialize(options);
  static ge::Session session(options);
  if (initialized != ge::SUCCESS) return 1;

  const auto type = static_cast<ge::DataType>(dtype);
  if (session.IsGraphNeedRebuild(dtype)) {
    ge::op::Data x1("x1");
    ge::op::Data x2("x2");
    for (ge::op::Data* input : {&x1, &x2})
      input->update_output_desc_y(ge::TensorDesc(ge::Shape(ge::UNKNOWN_RANK), ge::FORMAT_ND, type));
    ge::Graph graph("xdivy");
    graph.SetInputs({x1, x2}).SetOutputs({ge::op::Xdivy("divide").set_input_x1(x1).set_input_x2(x2)});
    if (session.AddGraph(dtype, graph) != ge::SUCCESS) return 1;
  }

  std::vector<ge::Tensor> inputs;
  for (int i = 0; i < 2; ++i, shapes += 1 + *shapes) {
    const ge::Shape shape({shapes + 1, shapes + 1 + *shapes});
    const int64_t bytes = ge::GetSizeInBytes(*shapes ? shape.GetShapeSize() : 1, type);
    inputs.emplace_back(ge::TensorDesc(shape, ge::FORMAT_ND, type), data[i], bytes);
  }
  std::vector<ge::Tensor> outputs;
  if (session.RunGraph(dtype, inputs, outputs) != ge::SUCCESS) return 1;
  if (outputs.at(0).GetTensorDesc().GetShape().GetDims() !=
      std::vector<int64_t>(shapes + 1, shapes + 1 + *shapes))
    return -1;
  std::memcpy(data[2], outputs[0].GetData(), outputs[0].GetSize());
  return 0;
}
