#include "acl/acl_mdl.h"

#include <algorithm>

#include "../acl/entry.h"
#include "belay/graph/compiled_graph.h"
#include "belay/runtime/launch.h"
#include "model_file.h"
#include "op_common/op_host/util/shape_util.h"
#include "runtime/memory.h"
#include "support/files.h"

using namespace belay;
using Tensors = std::vector<FrameworkModel::Tensor>;

struct aclmdlDesc {
  Tensors inputs;
  Tensors outputs;
};

struct aclmdlDataset {
  std::vector<aclDataBuffer*> buffers;
};

namespace {

struct LoadedModel {
  static constexpr const char* kNoun = "model";

  explicit LoadedModel(const FrameworkModel& model) : graph(describe_model(model)), desc{model.inputs} {
    for (const TensorView& output : graph.infer()) {
      const std::string& name = model.outputs[desc.outputs.size()];
      if (Ops::Base::IsUnknownShape(output.shape) || Ops::Base::IsUnknownRank(output.shape))
        throw StatusError(Status::Unsupported, "the shape of the output '{}' is not fixed", name);
      desc.outputs.push_back({name, output});
    }
  }

  CompiledGraph graph;
  aclmdlDesc desc;
};

void* handle_of(uint32_t id) { return reinterpret_cast<void*>(uintptr_t{id}); }

uint32_t load(std::string_view bytes) {
  static std::atomic<uint32_t> latest_id = 0;
  const ModelFile file = parse_model_file(bytes);
  register_chip(find_chip(file.chip.c_str()).name);
  const uint32_t id = ++latest_id;
  Handles<LoadedModel>::add(std::make_shared<LoadedModel>(file.model), handle_of(id));
  return id;
}

std::vector<TensorView> views_in(const aclmdlDataset* dataset, const Tensors& tensors, const char* side) {
  const auto& buffers = non_null(dataset, side)->buffers;
  if (buffers.size() != tensors.size())
    throw Error("the {} dataset has {} buffers, and the model needs {}", side, buffers.size(),
                tensors.size());
  std::vector<TensorView> views;
  for (const auto& [name, view] : tensors) {
    const aclDataBuffer* buffer = buffers[views.size()];
    if (aclGetDataBufferSizeV2(buffer) < view.bytes()) {
      throw Error("the buffer of '{}' has {} bytes, and its shape needs {}", name,
                  aclGetDataBufferSizeV2(buffer), view.bytes());
    }
    check_range(name.c_str(), aclGetDataBufferAddr(buffer), view.bytes());
    views.emplace_back(view).data = aclGetDataBufferAddr(buffer);
  }
  return views;
}

void execute(uint32_t id, const aclmdlDataset* input, const aclmdlDataset* output, aclrtStream stream) {
  const auto model = Handles<LoadedModel>::get(handle_of(id));
  const std::vector<TensorView> inputs = views_in(input, model->desc.inputs, "input");
  const std::vector<TensorView> outputs = views_in(output, model->desc.outputs, "output");
  const std::vector<OwnedTensor> results = model->graph.run(inputs, stream);
  for (size_t i = 0; i < outputs.size(); ++i) copy_view(outputs[i], results[i].view);
}

using Side = Tensors aclmdlDesc::*;

const FrameworkModel::Tensor& tensor_at(const aclmdlDesc* desc, Side side, size_t index) {
  const Tensors& tensors = non_null(desc, "modelDesc")->*side;
  if (index >= tensors.size())
    throw Error("the index is {}, and there are {} tensors", index, tensors.size());
  return tensors[index];
}

size_t size_at(const char* api, const aclmdlDesc* desc, Side side, size_t index) {
  size_t size = 0;
  answer(api, &size, [&] { return tensor_at(desc, side, index).view.bytes(); });
  return size;
}

aclDataType dtype_at(const char* api, const aclmdlDesc* desc, Side side, size_t index) {
  aclDataType dtype = ACL_DT_UNDEFINED;
  answer(api, &dtype, [&] { return tensor_at(desc, side, index).view.dtype; });
  return dtype;
}

aclmdlIODims dims_of(const FrameworkModel::Tensor& tensor) {
  aclmdlIODims dims{.dimCount = tensor.view.shape.GetDimNum()};
  tensor.name.copy(dims.name, sizeof dims.name - 1);
  std::copy_n(&tensor.view.shape[0], dims.dimCount, dims.dims);
  return dims;
}

}  // namespace

aclError aclmdlLoadFromFile(const char* modelPath, uint32_t* modelId) {
  return answer(__func__, modelId, [&] { return load(read_file(non_null(modelPath, "modelPath"))); });
}

aclError aclmdlLoadFromMem(const void* model, size_t modelSize, uint32_t* modelId) {
  return answer(__func__, modelId,
                [&] { return load({static_cast<const char*>(non_null(model, "model")), modelSize}); });
}

aclError aclmdlUnload(uint32_t modelId) {
  return status_of(__func__, [&] { Handles<LoadedModel>::remove(handle_of(modelId)); });
}

aclError aclmdlExecute(uint32_t modelId, const aclmdlDataset* input, aclmdlDataset* output) {
  return status_of(__func__, [&] { execute(modelId, input, output, nullptr); });
}

aclError aclmdlExecuteAsync(uint32_t modelId, const aclmdlDataset* input, aclmdlDataset* output,
                            aclrtStream stream) {
  return status_of(__func__, [&] { execute(modelId, input, output, stream); });
}

aclmdlDesc* aclmdlCreateDesc() { return new aclmdlDesc; }

aclError aclmdlDestroyDesc(aclmdlDesc* modelDesc) {
  return status_of(__func__, [&] { delete non_null(modelDesc, "modelDesc"); });
}

aclError aclmdlGetDesc(aclmdlDesc* modelDesc, uint32_t modelId) {
  return answer(__func__, modelDesc, [&] { return Handles<LoadedModel>::get(handle_of(modelId))->desc; });
}

size_t aclmdlGetNumInputs(aclmdlDesc* modelDesc) { return modelDesc ? modelDesc->inputs.size() : 0; }

size_t aclmdlGetNumOutputs(aclmdlDesc* modelDesc) { return modelDesc ? modelDesc->outputs.size() : 0; }

size_t aclmdlGetInputSizeByIndex(aclmdlDesc* modelDesc, size_t index) {
  return size_at(__func__, modelDesc, &aclmdlDesc::inputs, index);
}

size_t aclmdlGetOutputSizeByIndex(aclmdlDesc* modelDesc, size_t index) {
  return size_at(__func__, modelDesc, &aclmdlDesc::outputs, index);
}

aclDataType aclmdlGetInputDataType(const aclmdlDesc* modelDesc, size_t index) {
  return dtype_at(__func__, modelDesc, &aclmdlDesc::inputs, index);
}

aclDataType aclmdlGetOutputDataType(const aclmdlDesc* modelDesc, size_t index) {
  return dtype_at(__func__, modelDesc, &aclmdlDesc::outputs, index);
}

aclError aclmdlGetInputDims(const aclmdlDesc* modelDesc, size_t index, aclmdlIODims* dims) {
  return answer(__func__, dims, [&] { return dims_of(tensor_at(modelDesc, &aclmdlDesc::inputs, index)); });
}

aclError aclmdlGetOutputDims(const aclmdlDesc* modelDesc, size_t index, aclmdlIODims* dims) {
  return answer(__func__, dims, [&] { return dims_of(tensor_at(modelDesc, &aclmdlDesc::outputs, index)); });
}

aclmdlDataset* aclmdlCreateDataset() { return new aclmdlDataset; }

aclError aclmdlDestroyDataset(const aclmdlDataset* dataset) {
  return status_of(__func__, [&] { delete non_null(dataset, "dataset"); });
}

aclError aclmdlAddDatasetBuffer(aclmdlDataset* dataset, aclDataBuffer* dataBuffer) {
  return status_of(
      __func__, [&] { non_null(dataset, "dataset")->buffers.push_back(non_null(dataBuffer, "dataBuffer")); });
}

size_t aclmdlGetDatasetNumBuffers(const aclmdlDataset* dataset) {
  return dataset ? dataset->buffers.size() : 0;
}

aclDataBuffer* aclmdlGetDatasetBuffer(const aclmdlDataset* dataset, size_t index) {
  return index < aclmdlGetDatasetNumBuffers(dataset) ? dataset->buffers[index] : nullptr;
}
