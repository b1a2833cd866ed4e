#include "register/op_def.h"

namespace ops {
namespace {

// Naming a port or an attribute again goes on with its definition.
template <class Builder>
Builder& find_or_add(std::deque<Builder>& builders, const char* name) {
  for (Builder& builder : builders) {
    if (builder.definition().name == name) return builder;
  }
  return builders.emplace_back(name);
}

template <class Builder>
auto definitions_of(const std::deque<Builder>& builders) {
  std::vector<std::decay_t<decltype(builders.front().definition())>> definitions;
  for (const Builder& builder : builders) definitions.push_back(builder.definition());
  return definitions;
}

}  // namespace

OpParamDef::OpParamDef(const char* name) { port_.name = name; }

OpParamDef& OpParamDef::ParamType(Option param_type) {
  using belay::Presence;
  port_.presence = param_type == DYNAMIC    ? Presence::Dynamic
                   : param_type == REQUIRED ? Presence::Required
                                            : Presence::Optional;
  return *this;
}

OpParamDef& OpParamDef::DataType(std::vector<ge::DataType> types) {
  port_.dtypes = std::move(types);
  return *this;
}

OpParamDef& OpParamDef::DataTypeList(std::vector<ge::DataType> types) {
  port_.dtypes_are_free = true;
  return DataType(std::move(types));
}

OpParamDef& OpParamDef::Format(std::vector<ge::Format> formats) {
  port_.formats = std::move(formats);
  return *this;
}

OpParamDef& OpParamDef::FormatList(std::vector<ge::Format> formats) {
  port_.formats_are_free = true;
  return Format(std::move(formats));
}

OpParamDef& OpParamDef::Follow(const char* paramName, FollowType ftype) {
  if (ftype == FollowType::ALL || ftype == FollowType::DTYPE) port_.dtype_from = paramName;
  if (ftype == FollowType::ALL || ftype == FollowType::FORMAT) port_.format_from = paramName;
  if (ftype == FollowType::ALL || ftype == FollowType::SHAPE) port_.shape_from = paramName;
  return *this;
}

OpParamDef& OpParamDef::ValueDepend(Option value_depend, DependScope) {
  port_.value_is_needed = value_depend != IGNORE;
  return *this;
}

OpParamDef& OpParamDef::Scalar() {
  port_.passing = belay::PortDefinition::Passing::Scalar;
  return *this;
}

OpParamDef& OpParamDef::ScalarList() {
  port_.passing = belay::PortDefinition::Passing::ScalarList;
  return *this;
}

OpParamDef& OpParamDef::To(ge::DataType type) {
  port_.scalar_dtype = type;
  return *this;
}

OpParamDef& OpParamDef::To(const char* name) {
  port_.scalar_dtype_from = name;
  return *this;
}

OpParamDef& OpParamDef::Version(uint32_t version) {
  port_.version = version;
  return *this;
}

OpParamDef& OpParamDef::InitValue(uint64_t value) { return InitValue(ScalarVar(ScalarType::UINT64, value)); }

OpParamDef& OpParamDef::InitValue(const ScalarVar& value) { return InitValue(std::vector<ScalarVar>{value}); }

OpParamDef& OpParamDef::InitValue(const std::vector<ScalarVar>& value) {
  port_.initial_values.clear();
  for (const ScalarVar& one : value) port_.initial_values.push_back(one.value);
  return *this;
}

OpParamDef& OpParamDef::OutputShapeDependOnCompute() {
  port_.shape_is_computed = true;
  return *this;
}

OpParamDef& OpAICoreConfig::Input(const char* name) { return find_or_add(inputs_, name); }

OpParamDef& OpAICoreConfig::Output(const char* name) { return find_or_add(outputs_, name); }

OpAICoreConfig& OpAICoreConfig::ExtendCfgInfo(const char* key, const char* value) {
  settings_[key] = value;
  return *this;
}

belay::UnitDefinition OpAICoreConfig::definition(const char* soc) const {
  return {soc, definitions_of(inputs_), definitions_of(outputs_), settings_};
}

OpAICoreDef& OpAICoreDef::SetTiling(gert::OpImplRegisterV2::TilingKernelFunc func) {
  operator_.functions.tiling = func;
  return *this;
}

OpAICoreDef& OpAICoreDef::AddConfig(const char* soc, const OpAICoreConfig& aicore_config) {
  std::erase_if(operator_.units, [soc](const belay::UnitDefinition& unit) { return unit.unit == soc; });
  operator_.units.push_back(aicore_config.definition(soc));
  return *this;
}

OpAICoreDef& OpAICoreDef::LaunchWithZeroEleOutputTensors(bool launchFlag) {
  operator_.runs_on_empty_outputs = launchFlag;
  return *this;
}

OpDef::OpDef(const char* type) { core_.operator_.type = type; }

OpAttrDef& OpDef::Attr(const char* name) { return find_or_add(attributes_, name); }

OpDef& OpDef::SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc func) {
  core_.operator_.functions.infer_shape = func;
  return *this;
}

OpDef& OpDef::SetInferShapeRange(gert::OpImplRegisterV2::InferShapeRangeKernelFunc func) {
  core_.operator_.functions.infer_shape_range = func;
  return *this;
}

OpDef& OpDef::SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc func) {
  core_.operator_.functions.infer_datatype = func;
  return *this;
}

OpDef& OpDef::FormatMatchMode(FormatCheckOption option) {
  core_.operator_.strict_formats = option == FormatCheckOption::STRICT;
  return *this;
}

belay::OperatorDefinition OpDef::definition() const {
  belay::OperatorDefinition whole = core_.operator_;
  belay::UnitDefinition ports = ports_.definition("");
  whole.inputs = std::move(ports.inputs);
  whole.outputs = std::move(ports.outputs);
  whole.attributes = definitions_of(attributes_);
  return whole;
}

}  // namespace ops
