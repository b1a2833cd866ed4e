#include "model_file.h"

#include <nlohmann/json.hpp>

#include "belay/operator/data_type.h"
#include "runtime/status.h"

namespace belay {
namespace {

using Json = nlohmann::json;

constexpr int kFormat = 1;

FrameworkModel::Tensor read_tensor(const Json& tensor) {
  const std::string name = tensor.at("name");
  const std::vector<int64_t> dims = tensor.at("shape");
  const auto dtype = static_cast<ge::DataType>(tensor.at("dtype").get<uint8_t>() % ge::DT_MAX);
  int64_t bits = bits_of(dtype);
  bool fits = dims.size() <= gert::Shape::kMaxDimNum && dtype == tensor.at("dtype") && bits != 0;
  gert::Shape shape;
  for (const int64_t dim : dims) {
    fits = fits && dim >= 0 && !__builtin_mul_overflow(bits, std::max<int64_t>(dim, 1), &bits);
    shape.AppendDim(dim);
  }
  if (!fits)
    throw Error("the tensor '{}' cannot have dtype {} and shape {}", name, tensor.at("dtype").dump(),
                Json(dims).dump());
  return {name, dense_view(nullptr, dtype, shape)};
}

FrameworkModel::Node read_node(const Json& node) {
  FrameworkModel::Node read{node.at("name"), node.at("type"), node.at("inputs"), node.at("outputs")};
  // Plugins are given all of an ONNX node's attributes as one JSON text.
  if (const Json& list = node.at("attributes"); !list.empty())
    read.attributes["attribute"] = Attribute(Json{{"attribute", list}}.dump().c_str());
  return read;
}

ModelFile read_model(const Json& header, std::string_view data) {
  if (header.at("belay_model") != kFormat) {
    throw Error("it has format {}, and this Belay reads format {}: convert it again",
                header.at("belay_model").dump(), kFormat);
  }
  ModelFile file{header.at("chip"), {.framework = domi::ONNX, .outputs = header.at("outputs")}};
  for (const Json& input : header.at("inputs")) file.model.inputs.push_back(read_tensor(input));
  for (const Json& node : header.at("nodes")) file.model.nodes.push_back(read_node(node));
  for (const Json& constant : header.at("constants")) {
    TensorView& view = file.model.constants.emplace_back(read_tensor(constant)).view;
    if (view.bytes() > data.size()) throw Error("it is cut short");
    view.data = const_cast<char*>(data.data());
    data.remove_prefix(view.bytes());
  }
  return file;
}

}  // namespace

ModelFile parse_model_file(std::string_view bytes) {
  try {
    const size_t end = bytes.find('\n');
    if (!bytes.starts_with(R"({"belay_model")") || end == bytes.npos)
      throw Error("Belay's atc did not write it. One from CANN holds code for the card: convert it again");
    return read_model(Json::parse(bytes.substr(0, end)), bytes.substr(end + 1));
  } catch (const std::exception& error) {
    throw StatusError(Status::BadFile, "the model cannot be read: {}", error.what());
  }
}

}  // namespace belay
