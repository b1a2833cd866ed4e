#include "operator/packaging/call_server.h"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <iostream>
#include <nlohmann/json.hpp>

#include "belay/operator/data_type.h"
#include "exe_graph/runtime/continuous_vector.h"
#include "operator/combinations.h"
#include "operator/device_buffer.h"
#include "operator/formats.h"
#include "operator/host_functions.h"
#include "operator/names.h"
#include "operator/packages.h"
#include "operator/packaging/generated_code.h"

namespace belay {
namespace {

using Json = nlohmann::json;
using Kind = Attribute::Kind;

template <class T>
Json list_of(const gert::ContinuousVector* list) {
  const auto* first = static_cast<const T*>(list->GetData());
  return std::vector<T>(first, first + list->GetSize());
}

Json json_of(const Attribute& value) {
  if (value.kind() == Kind::Bool) return *value.as<bool>();
  if (value.kind() == Kind::Int) return *value.as<int64_t>();
  // As text, because JSON has no infinity.
  if (value.kind() == Kind::Float) return fmt::to_string(*value.as<float>());
  if (value.kind() == Kind::String) return value.as<char>();
  if (value.kind() == Kind::Bools) return list_of<bool>(value.as<gert::ContinuousVector>());
  if (value.kind() == Kind::Ints) return list_of<int64_t>(value.as<gert::ContinuousVector>());
  if (value.kind() == Kind::Floats) return list_of<float>(value.as<gert::ContinuousVector>());
  Json lists = Json::array();
  const auto* outer = value.as<gert::ContinuousVectorVector>();
  for (size_t i = 0; outer && i < outer->GetSize(); ++i) lists.push_back(list_of<int64_t>(outer->Get(i)));
  return lists;
}

Attribute attribute_of(const Json& value, Kind kind) {
  if (kind == Kind::Bool) return Attribute(value.get<bool>());
  if (kind == Kind::Int) return Attribute(value.get<int64_t>());
  if (kind == Kind::Float) return Attribute(std::strtof(value.get<std::string>().c_str(), nullptr));
  if (kind == Kind::String) return Attribute(value.get<std::string>().c_str());
  if (kind == Kind::Bools) return Attribute(value.get<std::vector<bool>>());
  if (kind == Kind::Ints) return Attribute(value.get<std::vector<int64_t>>());
  if (kind == Kind::Floats) return Attribute(value.get<std::vector<float>>());
  return Attribute(value.get<std::vector<std::vector<int64_t>>>());
}

ge::DataType dtype_named(const std::string& name) {
  for (unsigned number = 0; number < ge::DT_MAX; ++number) {
    if (name == name_of(ge::DataType(number))) return ge::DataType(number);
  }
  throw Error("there is no dtype {}", name);
}

Json describe_ports(const std::vector<PortDefinition>& ports) {
  Json all = Json::array();
  for (const PortDefinition& port : ports) {
    Json free_dtypes = Json::array();
    for (const ge::DataType dtype : port.dtypes) {
      if (port.dtypes_are_free) free_dtypes.push_back(name_of(dtype));
    }
    all.push_back({{"name", port.name.GetString()},
                   {"is_optional", port.presence == Presence::Optional},
                   {"is_list", port.presence == Presence::Dynamic},
                   {"is_scalar", port.passing == PortDefinition::Passing::Scalar},
                   {"steers_tiling", port.value_is_needed},
                   {"dtype_from", port.dtype_from.GetString()},
                   {"free_dtypes", free_dtypes}});
  }
  return all;
}

Json describe_operator(const OperatorType& type) {
  const Target& target = type.target();
  Json all{{"name", target.definition.type.GetString()}, {"inputs", describe_ports(target.inputs)},
           {"outputs", describe_ports(target.outputs)},  {"built_for", type.units()},
           {"cores", target.chip.vector_cores},          {"ub_bytes", target.chip.bytes_in(Space::UB)}};
  for (const char* list : {"chips", "attributes", "combinations"}) all[list] = Json::array();
  for (const UnitDefinition& unit : target.definition.units) {
    if (const Chip* chip = chip_of_unit(unit.unit.GetString())) all["chips"].push_back(chip->family);
  }
  for (const AttributeDefinition& attribute : target.definition.attributes) {
    all["attributes"].push_back({{"name", attribute.name.GetString()},
                                 {"kind", name_of(attribute.value.kind())},
                                 {"default", attribute.required ? Json() : json_of(attribute.value)}});
  }
  for (size_t combination = 0; combination < target.combinations; ++combination) {
    const Signature signature = signature_at(target, combination);
    if (!std::ranges::all_of(signature, is_plain, &Signature::value_type::second)) continue;
    Json& dtypes = all["combinations"].emplace_back(Json::array());
    for (const auto& [dtype, format] : signature) dtypes.push_back(name_of(dtype));
  }
  return all;
}

CallTensors tensors_of(const Json& ports) {
  CallTensors side;
  for (const Json& port : ports) {
    side.counts.push_back(port.size());
    for (const Json& tensor : port) {
      gert::Shape shape;
      for (const Json& length : tensor.at("shape")) shape.AppendDim(length);
      side.tensors.push_back(dense_view(nullptr, dtype_named(tensor.at("dtype")), shape));
    }
  }
  return side;
}

class Request {
 public:
  Request(const OperatorType& type, const Json& header)
      : type_(type),
        target_(type.target()),
        header_(header),
        call_{tensors_of(header.at("inputs")), tensors_of(header.at("outputs"))} {
    if (!header.at("run")) return;
    for (TensorView& input : call_.inputs.tensors) {
      std::string& bytes = given_.emplace_back(input.bytes(), '\0');
      if (std::fread(bytes.data(), 1, bytes.size(), stdin) != bytes.size())
        throw Error("a request was cut off");
      input.data = std::memcpy(allocate(input, Contents::Anything), bytes.data(), bytes.size());
    }
  }

  Json answer() {
    const auto failure = [](const char* kind, const char* text) {
      return Json{{"failed", text}, {"kind", kind}};
    };
    try {
      infer();
      return header_.at("run") ? run() : tile();
    } catch (const Refusal& refusal) {
      return {{"refused", refusal.what()}};
    } catch (const StatusError& error) {
      return failure(error.status() == kNoKernel ? "no kernel" : "error", error.what());
    } catch (const std::exception& error) {
      return failure("error", error.what());
    }
  }

  const std::vector<TensorView>& outputs() const { return call_.outputs.tensors; }

 private:
  // With no more room to overrun than aclrtMalloc leaves.
  void* allocate(const TensorView& tensor, Contents contents) {
    const uint64_t bytes = std::max<uint64_t>(tensor.bytes(), 1);
    return buffers_.emplace_back(allocate_device(0, bytes, Padding::Standard, contents)).get();
  }

  // The caller's output shapes stand wherever the operator infers none.
  void infer() {
    for (const AttributeDefinition& attribute : target_.definition.attributes) {
      call_.attributes.push_back(
          attribute_of(header_.at("attributes").at(attribute.name.GetString()), attribute.value.kind()));
    }
    const std::vector<TensorView> suggested = outputs();
    infer_outputs(type_, call_);
    for (size_t i = 0; i < suggested.size(); ++i) {
      TensorView& output = call_.outputs.tensors[i];
      if (output.shape.GetShapeSize() < 0) output.reshape(suggested[i].shape);
    }
  }

  Json tile() {
    const Signature signature = signature_at(target_, match_combination(target_, call_), call_);
    const TilingChoices choices = run_tiling(target_, call_, signature).choices;
    return {{"key", choices.key}, {"blocks", choices.blocks}};
  }

  Json run() {
    // An output that has an input's name is that input.
    for_each_port(target_.outputs, call_.outputs, [&](const PortDefinition& port, auto tensors) {
      for_each_port(target_.inputs, call_.inputs, [&](const PortDefinition& input, auto shared) {
        for (size_t i = 0; input.name == port.name && i < std::min(tensors.size(), shared.size()); ++i)
          tensors[i].data = shared[i].data;
      });
      for (TensorView& output : tensors) output.data = output.data ?: allocate(output, Contents::Poison);
    });
    const CallPlan plan = plan_call(type_, call_);
    run_call(plan, call_);
    check_inputs_are_intact();

    Json results = Json::array();
    for (const TensorView& output : outputs()) {
      const std::vector<int64_t> shape(&output.shape[0], &output.shape[0] + output.shape.GetDimNum());
      results.push_back({{"dtype", name_of(output.dtype)}, {"shape", shape}});
    }
    return {{"outputs", results}, {"launched", plan.kernel || plan.fused}};
  }

  void check_inputs_are_intact() const {
    auto given = given_.begin();
    for_each_port(target_.inputs, call_.inputs, [&](const PortDefinition& port, auto tensors) {
      for (const TensorView& input : tensors) {
        const bool is_intact = *given++ == std::string_view(static_cast<char*>(input.data), input.bytes());
        if (!is_intact && std::ranges::count(outputs(), input.data, &TensorView::data) == 0)
          throw Error("the kernel changed its input {}", port.name);
      }
    });
  }

  const OperatorType& type_;
  Target& target_;
  const Json& header_;
  OperatorCall call_;
  std::vector<std::string> given_;
  std::vector<DeviceBuffer> buffers_;
};

void send(FILE* channel, const Json& header, const std::vector<TensorView>& tensors) {
  std::fflush(stdout);
  fmt::print(channel, "{}\n", header.dump(-1, ' ', false, Json::error_handler_t::replace));
  for (const TensorView& tensor : tensors) std::fwrite(tensor.data, 1, tensor.bytes(), channel);
  std::fflush(channel);
}

}  // namespace

void serve_calls(const std::filesystem::path& tree) {
  const std::unique_ptr<FILE, int (*)(FILE*)> channel(fdopen(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w"),
                                                      std::fclose);
  dup2(STDERR_FILENO, STDOUT_FILENO);

  const PackageId package = load_package(tree);
  std::map<std::string, OperatorType> types;
  Json described = Json::array();
  for (const OperatorDefinition& definition : definitions_in(package)) {
    const auto added = types.try_emplace(definition.type.GetString(), package, definition).first;
    described.push_back(describe_operator(added->second));
  }
  send(channel.get(), {{"operators", described}}, {});

  for (std::string line; std::getline(std::cin, line);) {
    const Json header = Json::parse(line);
    Request request(types.at(header.at("operator")), header);
    const Json reply = request.answer();
    send(channel.get(), reply, reply.contains("outputs") ? request.outputs() : std::vector<TensorView>());
  }
}

}  // namespace belay
