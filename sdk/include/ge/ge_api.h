#pragma once

// Runs graphs. The vendor's options tune its compiler; Belay reads only ge.exec.deviceId.

#include "exe_graph/runtime/tensor.h"
#include "graph/graph.h"

namespace belay {

using GeOptions = std::map<ge::AscendString, ge::AscendString>;

template <class Text>
GeOptions ge_options(const std::map<Text, Text>& options) {
  GeOptions converted;
  for (const auto& option : options) converted[option.first.c_str()] = option.second.c_str();
  return converted;
}

}  // namespace belay

namespace ge {

using RunAsyncCallback = std::function<void(Status, std::vector<Tensor>&)>;

Status GEInitialize(const belay::GeOptions& options);
template <class Text>
Status GEInitialize(const std::map<Text, Text>& options) {
  return GEInitialize(belay::ge_options(options));
}
Status GEFinalize();

// The calling thread's last failure.
AscendString GEGetErrorMsgV2();
inline std::string GEGetErrorMsg() { return GEGetErrorMsgV2().GetString(); }
inline AscendString GEGetWarningMsgV2() { return {}; }
inline std::string GEGetWarningMsg() { return {}; }

class Session {
 public:
  explicit Session(const belay::GeOptions& options);
  template <class Text>
  explicit Session(const std::map<Text, Text>& options) : Session(belay::ge_options(options)) {}
  ~Session();

  // The session takes the graph as it is now.
  Status AddGraph(uint32_t graph_id, const Graph& graph, const belay::GeOptions& options = {});
  template <class Text>
  Status AddGraph(uint32_t graph_id, const Graph& graph, const std::map<Text, Text>& options) {
    return AddGraph(graph_id, graph, belay::ge_options(options));
  }
  Status AddGraphWithCopy(uint32_t graph_id, const Graph& graph, const belay::GeOptions& options = {}) {
    return AddGraph(graph_id, graph, options);
  }
  Status RemoveGraph(uint32_t graph_id);
  bool IsGraphNeedRebuild(uint32_t graph_id);

  // These infer through the graph, to find errors early. Running does not need them.
  Status CompileGraph(uint32_t graph_id) { return BuildGraph(graph_id, {}); }
  Status BuildGraph(uint32_t graph_id, const std::vector<Tensor>& inputs);

  Status RunGraph(uint32_t graph_id, const std::vector<Tensor>& inputs, std::vector<Tensor>& outputs);
  // These two have finished when they return. The second leaves its outputs in device memory: in that of the
  // caller's tensors, if it passes any.
  Status RunGraphAsync(uint32_t graph_id, const std::vector<Tensor>& inputs,
                       const RunAsyncCallback& callback);
  Status RunGraphWithStreamAsync(uint32_t graph_id, void* stream, const std::vector<Tensor>& inputs,
                                 std::vector<Tensor>& outputs);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace ge
