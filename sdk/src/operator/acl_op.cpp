#include <algorithm>
#include <span>

#include "acl/acl_op_compiler.h"
#include "belay/operator/executor.h"
#include "operator/names.h"
#include "runtime/context.h"
#include "runtime/status.h"

struct aclTensorDesc {
  belay::TensorView view;
};

struct aclopAttr {
  std::map<ge::AscendString, belay::Attribute> values;
};

namespace {

using belay::Error;
using belay::non_null;

template <class T>
std::span<T> elements(T* first, int count, const char* name) {
  if (count < 0) throw Error("{} cannot have {} members", name, count);
  return {count == 0 ? first : non_null(first, name), static_cast<size_t>(count)};
}

template <class Make>
aclError set_attribute(const char* api, aclopAttr* attr, const char* name, const Make& make) {
  return belay::status_of(
      api, [&] { non_null(attr, "attr")->values[non_null(name, "attrName")] = belay::Attribute(make()); });
}

template <class T>
aclError set_list(const char* api, aclopAttr* attr, const char* name, int count, const T* values) {
  return set_attribute(api, attr, name, [&] {
    const std::span list = elements(values, count, "values");
    return std::vector<T>(list.begin(), list.end());
  });
}

struct Tensors {
  int count;
  const aclTensorDesc* const* descs;
  const aclDataBuffer* const* buffers;
};

// The tensors fill the ports in order, and a dynamic port takes those that the others leave over.
belay::CallTensors bind_ports(const std::vector<belay::PortDefinition>& ports, const Tensors& given) {
  const std::span descs = elements(given.descs, given.count, "the list of descriptions");
  const std::span buffers = elements(given.buffers, given.count, "the list of buffers");
  belay::CallTensors side;
  size_t next = 0;
  for (size_t port = 0; port < ports.size(); ++port) {
    const size_t later = std::min(ports.size() - port - 1, descs.size() - next);
    const size_t end = ports[port].presence == belay::Presence::Dynamic ? descs.size() - later
                                                                        : std::min(next + 1, descs.size());
    uint32_t& count = side.counts.emplace_back();
    for (; next < end; ++next) {
      belay::TensorView view = non_null(descs[next], "a tensor description")->view;
      if (view.dtype == static_cast<ge::DataType>(ACL_DT_UNDEFINED)) continue;
      if (aclGetDataBufferSizeV2(buffers[next]) < view.bytes()) {
        throw Error("the buffer of {} has {} bytes, and its shape needs {}", ports[port].name,
                    aclGetDataBufferSizeV2(buffers[next]), view.bytes());
      }
      view.data = aclGetDataBufferAddr(buffers[next]);
      side.tensors.push_back(view);
      ++count;
    }
  }
  if (next != descs.size()) throw Error("{} tensors were given for {} ports", descs.size(), ports.size());
  return side;
}

void execute(const char* name, const Tensors& inputs, const Tensors& outputs, const aclopAttr* attr,
             aclrtStream stream) {
  const belay::OperatorType& type = belay::find_operator(non_null(name, "opType"));
  const belay::OperatorDefinition& definition = belay::definition_of(type);
  belay::OperatorCall call{bind_ports(definition.inputs, inputs), bind_ports(definition.outputs, outputs)};
  for (const belay::AttributeDefinition& attribute : definition.attributes) {
    call.attributes.push_back(attr && attr->values.contains(attribute.name) ? attr->values.at(attribute.name)
                                                                            : belay::Attribute());
  }
  if (belay::needs_values(type)) belay::find_stream(stream)->synchronize();
  belay::CallPlan plan = belay::plan_call(type, call);
  belay::submit_call(std::move(plan), std::move(call), stream);
}

}  // namespace

aclTensorDesc* aclCreateTensorDesc(aclDataType dataType, int numDims, const int64_t* dims, aclFormat format) {
  aclTensorDesc* desc = nullptr;
  belay::status_of(__func__, [&] {
    gert::Shape shape;
    for (const int64_t dim : elements(dims, numDims, "dims")) shape.AppendDim(dim);
    if (shape.GetDimNum() != static_cast<size_t>(numDims))
      throw Error("the rank is {}, and the most is {}", numDims, shape.GetDimNum());
    desc = new aclTensorDesc{belay::dense_view(nullptr, static_cast<ge::DataType>(dataType), shape)};
    desc->view.format = format == ACL_FORMAT_UNDEFINED ? ge::FORMAT_ND : static_cast<ge::Format>(format);
    desc->view.blocks = shape;
  });
  return desc;
}

void aclDestroyTensorDesc(const aclTensorDesc* desc) { delete desc; }

aclDataType aclGetTensorDescType(const aclTensorDesc* desc) {
  return desc ? static_cast<aclDataType>(desc->view.dtype) : ACL_DT_UNDEFINED;
}

aclFormat aclGetTensorDescFormat(const aclTensorDesc* desc) {
  return desc ? static_cast<aclFormat>(desc->view.format) : ACL_FORMAT_UNDEFINED;
}

// A kernel is compiled for all shapes, so the range has only its length to check.
aclError aclSetTensorShapeRange(aclTensorDesc* desc, size_t dimsCount, int64_t[][2]) {
  return belay::status_of(__func__, [&] {
    const size_t rank = aclGetTensorDescNumDims(non_null(desc, "desc"));
    if (dimsCount != rank) throw Error("{} ranges were given for {} dimensions", dimsCount, rank);
  });
}

size_t aclGetTensorDescSize(const aclTensorDesc* desc) { return desc ? desc->view.bytes() : 0; }

size_t aclGetTensorDescElementCount(const aclTensorDesc* desc) {
  return desc ? desc->view.shape.GetShapeSize() : 0;
}

size_t aclGetTensorDescNumDims(const aclTensorDesc* desc) { return desc ? desc->view.shape.GetDimNum() : 0; }

aclError aclGetTensorDescDimV2(const aclTensorDesc* desc, size_t index, int64_t* dimSize) {
  return belay::status_of(__func__, [&] {
    if (index >= aclGetTensorDescNumDims(desc)) throw Error("the tensor has no dimension {}", index);
    *non_null(dimSize, "dimSize") = desc->view.shape[index];
  });
}

aclopAttr* aclopCreateAttr() { return new aclopAttr; }

void aclopDestroyAttr(const aclopAttr* attr) { delete attr; }

aclError aclopSetAttrBool(aclopAttr* attr, const char* attrName, uint8_t attrValue) {
  return set_attribute(__func__, attr, attrName, [&] { return attrValue != 0; });
}
aclError aclopSetAttrInt(aclopAttr* attr, const char* attrName, int64_t attrValue) {
  return set_attribute(__func__, attr, attrName, [&] { return attrValue; });
}
aclError aclopSetAttrFloat(aclopAttr* attr, const char* attrName, float attrValue) {
  return set_attribute(__func__, attr, attrName, [&] { return attrValue; });
}
aclError aclopSetAttrString(aclopAttr* attr, const char* attrName, const char* attrValue) {
  return set_attribute(__func__, attr, attrName, [&] { return non_null(attrValue, "attrValue"); });
}
aclError aclopSetAttrListInt(aclopAttr* attr, const char* attrName, int numValues, const int64_t* values) {
  return set_list(__func__, attr, attrName, numValues, values);
}
aclError aclopSetAttrListFloat(aclopAttr* attr, const char* attrName, int numValues, const float* values) {
  return set_list(__func__, attr, attrName, numValues, values);
}

aclError aclopSetModelDir(const char* modelDir) {
  return belay::status_of(__func__, [&] { non_null(modelDir, "modelDir"); });
}

aclError aclopExecuteV2(const char* opType, int numInputs, aclTensorDesc* inputDesc[],
                        aclDataBuffer* inputs[], int numOutputs, aclTensorDesc* outputDesc[],
                        aclDataBuffer* outputs[], aclopAttr* attr, aclrtStream stream) {
  return belay::status_of(__func__, [&] {
    execute(opType, {numInputs, inputDesc, inputs}, {numOutputs, outputDesc, outputs}, attr, stream);
  });
}

aclError aclopCompile(const char* opType, int, const aclTensorDesc* const[], int,
                      const aclTensorDesc* const[], const aclopAttr*, aclopEngineType, aclopCompileType,
                      const char*) {
  return belay::status_of(__func__, [&] { belay::find_operator(non_null(opType, "opType")); });
}

aclError aclopCompileAndExecute(const char* opType, int numInputs, const aclTensorDesc* const inputDesc[],
                                const aclDataBuffer* const inputs[], int numOutputs,
                                const aclTensorDesc* const outputDesc[], aclDataBuffer* const outputs[],
                                const aclopAttr* attr, aclopEngineType, aclopCompileType, const char*,
                                aclrtStream stream) {
  return belay::status_of(__func__, [&] {
    execute(opType, {numInputs, inputDesc, inputs}, {numOutputs, outputDesc, outputs}, attr, stream);
  });
}
