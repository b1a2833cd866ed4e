#pragma once

// The ports and attributes of an OpDef.

#include <utility>

#include "belay/operator/definition.h"

namespace ops {

enum Option { IGNORE, OPTIONAL, REQUIRED, DYNAMIC, VIRTUAL };
enum class FollowType : uint32_t { ALL, DTYPE, FORMAT, SHAPE };
enum class DependScope : uint32_t { ALL, TILING };
enum class ScalarType : uint32_t {
  UINT64,
  INT64,
  UINT32,
  INT32,
  UINT16,
  INT16,
  UINT8,
  INT8,
  FLOAT32,
  FLOAT16
};

struct ScalarVar {
  template <class Number>
  ScalarVar(ScalarType type, Number num) : scalar_type(type), value(static_cast<double>(num)) {}

  ScalarType scalar_type;
  double value;
};

class OpParamDef {
 public:
  explicit OpParamDef(const char* name);

  OpParamDef& ParamType(Option param_type);
  OpParamDef& DataType(std::vector<ge::DataType> types);
  OpParamDef& DataTypeList(std::vector<ge::DataType> types);
  OpParamDef& Format(std::vector<ge::Format> formats);
  OpParamDef& FormatList(std::vector<ge::Format> formats);
  OpParamDef& Follow(const char* paramName, FollowType ftype = FollowType::ALL);
  OpParamDef& ValueDepend(Option value_depend, DependScope scope = DependScope::ALL);
  OpParamDef& Scalar();
  OpParamDef& ScalarList();
  OpParamDef& To(ge::DataType type);
  OpParamDef& To(const char* name);
  OpParamDef& Version(uint32_t version);
  OpParamDef& InitValue(uint64_t value);
  OpParamDef& InitValue(const ScalarVar& value);
  OpParamDef& InitValue(const std::vector<ScalarVar>& value);
  OpParamDef& OutputShapeDependOnCompute();

  // Belay compiles for the shapes at hand, and gives every kernel dense tensors.
  OpParamDef& UnknownShapeFormat(const std::vector<ge::Format>&) { return *this; }
  OpParamDef& DataTypeForBinQuery(const std::vector<ge::DataType>&) { return *this; }
  OpParamDef& FormatForBinQuery(const std::vector<ge::Format>&) { return *this; }
  OpParamDef& AutoContiguous() { return *this; }
  OpParamDef& IgnoreContiguous() { return *this; }
  OpParamDef& Comment(const char*) { return *this; }

  const belay::PortDefinition& definition() const { return port_; }

 private:
  belay::PortDefinition port_;
};

class OpAttrDef {
 public:
  explicit OpAttrDef(const char* name) { attribute_.name = name; }

  OpAttrDef& AttrType(Option attr_type) {
    attribute_.required = attr_type == REQUIRED;
    return *this;
  }
  OpAttrDef& Version(uint32_t version) {
    attribute_.version = version;
    return *this;
  }
  OpAttrDef& Bool(bool value = false) { return Default(value); }
  OpAttrDef& Int(int64_t value = 0) { return Default(value); }
  OpAttrDef& Float(float value = 0) { return Default(value); }
  OpAttrDef& String(const char* value = "") { return Default(value); }
  OpAttrDef& ListBool(const std::vector<bool>& value = {}) { return Default(value); }
  OpAttrDef& ListInt(const std::vector<int64_t>& value = {}) { return Default(value); }
  OpAttrDef& ListFloat(const std::vector<float>& value = {}) { return Default(value); }
  OpAttrDef& ListListInt(const std::vector<std::vector<int64_t>>& value = {}) { return Default(value); }
  OpAttrDef& Comment(const char*) { return *this; }
  bool IsRequired() const { return attribute_.required; }

  const belay::AttributeDefinition& definition() const { return attribute_; }

 private:
  template <class T>
  OpAttrDef& Default(const T& value) {
    attribute_.value = belay::Attribute(value);
    return *this;
  }

  belay::AttributeDefinition attribute_;
};

}  // namespace ops
