#pragma once

#include <deque>

#include "graph/operator.h"
#include "register/op_impl_registry.h"
#include "register/op_param_def.h"

#define FUNC_CHECK_SUPPORTED "check_supported"

namespace optiling {

using OP_CHECK_FUNC = ge::graphStatus (*)(const ge::Operator& op, ge::AscendString& result);

// Registers one of OpAICoreDef's hints, which Belay does not ask for.
struct OpCheckFuncHelper {
  OpCheckFuncHelper(const char* /*check_type*/, const char* /*op_type*/, OP_CHECK_FUNC) {}
};

}  // namespace optiling

namespace ops {

enum class FormatCheckOption : uint32_t { DEFAULT, STRICT };
enum class CommentSection : uint32_t { CATEGORY, BRIEF, CONSTRAINTS, RESTRICTIONS, SEE, THIRDPARTYFWKCOMPAT };

class OpAICoreConfig {
 public:
  OpAICoreConfig() = default;
  explicit OpAICoreConfig(const char*) {}

  OpParamDef& Input(const char* name);
  OpParamDef& Output(const char* name);
  OpAICoreConfig& ExtendCfgInfo(const char* key, const char* value);

  // These describe the vendor's ahead-of-time compilation, which Belay does not have.
  OpAICoreConfig& DynamicCompileStaticFlag(bool) { return *this; }
  OpAICoreConfig& DynamicFormatFlag(bool) { return *this; }
  OpAICoreConfig& DynamicRankSupportFlag(bool) { return *this; }
  OpAICoreConfig& DynamicShapeSupportFlag(bool) { return *this; }
  OpAICoreConfig& NeedCheckSupportFlag(bool) { return *this; }
  OpAICoreConfig& PrecisionReduceFlag(bool) { return *this; }

  belay::UnitDefinition definition(const char* soc) const;

 private:
  std::deque<OpParamDef> inputs_;
  std::deque<OpParamDef> outputs_;
  std::map<ge::AscendString, ge::AscendString> settings_;
};

class OpAICoreDef {
 public:
  OpAICoreDef& SetTiling(gert::OpImplRegisterV2::TilingKernelFunc func);
  OpAICoreDef& AddConfig(const char* soc, const OpAICoreConfig& aicore_config = OpAICoreConfig());
  OpAICoreDef& LaunchWithZeroEleOutputTensors(bool launchFlag);

  // Hints to the vendor's graph compiler, which chooses between several implementations of an operator.
  OpAICoreDef& SetCheckSupport(optiling::OP_CHECK_FUNC func) {
    check_support_ = func;
    return *this;
  }
  optiling::OP_CHECK_FUNC& GetCheckSupport() { return check_support_; }
  OpAICoreDef& SetOpSelectFormat(optiling::OP_CHECK_FUNC) { return *this; }
  OpAICoreDef& SetOpSupportInfo(optiling::OP_CHECK_FUNC) { return *this; }
  OpAICoreDef& SetOpSpecInfo(optiling::OP_CHECK_FUNC) { return *this; }

 private:
  friend class OpDef;

  belay::OperatorDefinition operator_;
  optiling::OP_CHECK_FUNC check_support_ = nullptr;
};

class OpDef {
 public:
  explicit OpDef(const char* type);

  OpParamDef& Input(const char* name) { return ports_.Input(name); }
  OpParamDef& Output(const char* name) { return ports_.Output(name); }
  OpAttrDef& Attr(const char* name);
  OpAICoreDef& AICore() { return core_; }
  OpDef& SetInferShape(gert::OpImplRegisterV2::InferShapeKernelFunc func);
  OpDef& SetInferShapeRange(gert::OpImplRegisterV2::InferShapeRangeKernelFunc func);
  OpDef& SetInferDataType(gert::OpImplRegisterV2::InferDataTypeKernelFunc func);
  OpDef& FormatMatchMode(FormatCheckOption option);
  OpDef& Comment(CommentSection, const char*) { return *this; }
  // Graphs and aclnn share one executor, so there is nothing to fall back to.
  OpDef& EnableFallBack() { return *this; }

  belay::OperatorDefinition definition() const;

 private:
  OpAICoreConfig ports_;
  std::deque<OpAttrDef> attributes_;
  OpAICoreDef core_;
};

}  // namespace ops
