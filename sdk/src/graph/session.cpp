#include <atomic>
#include <charconv>
#include <sstream>

#include "belay/graph/compiled_graph.h"
#include "ge/ge_api.h"
#include "ge_node.h"
#include "runtime/context.h"
#include "runtime/status.h"
#include "support/files.h"
#include "support/settings.h"

namespace ge {
namespace {

using belay::Error;

constexpr int kNotInitialized = -1;
std::atomic<int> initialized_device = kNotInitialized;

Status status_of(const char* api, belay::FunctionRef<void()> body) {
  return belay::status_of(api, body) == 0 ? SUCCESS : FAILED;
}

int device_in(const belay::GeOptions& options, int otherwise) {
  const auto option = options.find("ge.exec.deviceId");
  if (option == options.end()) return otherwise;
  const std::string_view text = option->second.GetString();
  int device = 0;
  if (text.empty() || std::from_chars(text.begin(), text.end(), device).ptr != text.end())
    throw Error("ge.exec.deviceId is '{}', not a number", text);
  return belay::checked_device(device);
}

std::vector<belay::TensorView> views_of(const std::vector<Tensor>& inputs) {
  std::vector<belay::TensorView> views;
  for (const Tensor& input : inputs)
    views.push_back(belay::view_of_tensor(input, fmt::format("input {}", views.size())));
  return views;
}

TensorDesc desc_of(const belay::TensorView& view, Placement placement) {
  const auto dims = [](const gert::Shape& shape) {
    return Shape({&shape[0], &shape[0] + shape.GetDimNum()});
  };
  TensorDesc desc(dims(view.stored_shape()), view.format, view.dtype);
  desc.SetOriginShape(dims(view.shape));
  desc.SetPlacement(placement);
  return desc;
}

// Device memory is the host's too, so the tensor takes it over in either placement.
Tensor tensor_of(const belay::OwnedTensor& result, Placement placement) {
  Tensor tensor(desc_of(result.view, placement));
  tensor.SetData(static_cast<uint8_t*>(result.view.data), result.view.bytes(),
                 [owner = result.owner](uint8_t*) {});
  return tensor;
}

// DUMP_GE_GRAPH asks for it, and DUMP_GRAPH_PATH names the folder.
void dump(uint32_t graph_id, const belay::CompiledGraph& graph) {
  if (!belay::environment_variable("DUMP_GE_GRAPH")) return;
  const std::filesystem::path folder = belay::environment_variable("DUMP_GRAPH_PATH").value_or(".");
  std::ostringstream text;
  graph.write_dot(text);
  std::filesystem::create_directories(folder);
  belay::write_file(folder / fmt::format("ge_graph_{}.dot", graph_id), text.str());
}

}  // namespace

Status GEInitialize(const belay::GeOptions& options) {
  return status_of(__func__, [&] {
    initialized_device = device_in(options, 0);
    belay::set_default_device(initialized_device);
  });
}

Status GEFinalize() {
  initialized_device = kNotInitialized;
  return SUCCESS;
}

AscendString GEGetErrorMsgV2() { return belay::last_failure().message.c_str(); }

struct Session::State {
  std::shared_ptr<belay::CompiledGraph> find(uint32_t graph_id) {
    const std::lock_guard lock(mutex);
    if (!graphs.contains(graph_id)) throw Error("the session has no graph {}", graph_id);
    return graphs[graph_id];
  }

  std::vector<belay::OwnedTensor> run(uint32_t graph_id, const std::vector<Tensor>& inputs, void* stream) {
    const auto graph = find(graph_id);
    std::vector<belay::OwnedTensor> results = graph->run(views_of(inputs), stream);
    dump(graph_id, *graph);
    return results;
  }

  void* own_stream() const {
    return belay::Context::primary(device_in(options, std::max(initialized_device.load(), 0)))
        ->default_stream()
        ->handle();
  }

  belay::GeOptions options;
  std::mutex mutex;
  std::map<uint32_t, std::shared_ptr<belay::CompiledGraph>> graphs;
};

Session::Session(const belay::GeOptions& options) : state_(new State{options}) {}

Session::~Session() = default;

Status Session::AddGraph(uint32_t graph_id, const Graph& graph, const belay::GeOptions&) {
  return status_of(__func__, [&] {
    if (initialized_device == kNotInitialized) throw Error("GEInitialize has not been called");
    auto compiled = std::make_shared<belay::CompiledGraph>(belay::describe_graph(graph.graph()));
    dump(graph_id, *compiled);
    const std::lock_guard lock(state_->mutex);
    if (!state_->graphs.emplace(graph_id, std::move(compiled)).second)
      throw Error("the session has a graph {} already", graph_id);
  });
}

Status Session::RemoveGraph(uint32_t graph_id) {
  return status_of(__func__, [&] {
    state_->find(graph_id);
    const std::lock_guard lock(state_->mutex);
    state_->graphs.erase(graph_id);
  });
}

bool Session::IsGraphNeedRebuild(uint32_t graph_id) {
  const std::lock_guard lock(state_->mutex);
  return !state_->graphs.contains(graph_id);
}

Status Session::BuildGraph(uint32_t graph_id, const std::vector<Tensor>& inputs) {
  return status_of(__func__, [&] {
    std::vector<belay::TensorView> views;
    for (const Tensor& input : inputs) views.push_back(belay::view_of_desc(input.GetTensorDesc()));
    const auto graph = state_->find(graph_id);
    graph->infer(views);
    dump(graph_id, *graph);
  });
}

Status Session::RunGraph(uint32_t graph_id, const std::vector<Tensor>& inputs, std::vector<Tensor>& outputs) {
  return status_of(__func__, [&] {
    const std::vector<belay::OwnedTensor> results = state_->run(graph_id, inputs, state_->own_stream());
    outputs.clear();
    for (const belay::OwnedTensor& result : results) outputs.push_back(tensor_of(result, kPlacementHost));
  });
}

Status Session::RunGraphAsync(uint32_t graph_id, const std::vector<Tensor>& inputs,
                              const RunAsyncCallback& callback) {
  std::vector<Tensor> outputs;
  const Status status = RunGraph(graph_id, inputs, outputs);
  if (callback) callback(status, outputs);
  return SUCCESS;
}

Status Session::RunGraphWithStreamAsync(uint32_t graph_id, void* stream, const std::vector<Tensor>& inputs,
                                        std::vector<Tensor>& outputs) {
  return status_of(__func__, [&] {
    const std::vector<belay::OwnedTensor> results = state_->run(graph_id, inputs, stream);
    outputs.resize(results.size());
    for (size_t i = 0; i < results.size(); ++i) {
      belay::TensorView place = results[i].view;
      place.data = outputs[i].GetData();
      if (place.data == nullptr) {
        outputs[i] = tensor_of(results[i], kPlacementDevice);
        continue;
      }
      if (outputs[i].GetSize() < place.bytes())
        throw Error("output {} has room for {} bytes, and needs {}", i, outputs[i].GetSize(), place.bytes());
      belay::copy_view(place, results[i].view);
      outputs[i].SetTensorDesc(desc_of(place, kPlacementDevice));
    }
  });
}

}  // namespace ge
