#pragma once

// Graph nodes that launch their own kernels, and need no OpDef or tiling function.

#include <iostream>

#include "exe_graph/runtime/eager_op_execution_context.h"
#include "graph/operator_reg.h"

namespace ge {

class BaseCustomOp {
 public:
  virtual ~BaseCustomOp() = default;
};

class EagerExecuteOp : public virtual BaseCustomOp {
 public:
  virtual graphStatus Execute(gert::EagerOpExecutionContext* ctx) = 0;
};

class ShapeInferOp : public virtual BaseCustomOp {
 public:
  virtual graphStatus InferShape(gert::InferShapeContext* ctx) = 0;
  virtual graphStatus InferDataType(gert::InferDataTypeContext* ctx) = 0;
};

}  // namespace ge

namespace belay {

using CustomFactory = std::shared_ptr<ge::BaseCustomOp> (*)();
bool register_custom_operator(const char* type, CustomFactory factory);

}  // namespace belay

#define REG_AUTO_MAPPING_OP(type)                                     \
  BELAY_REGISTRATION(const bool) = ::belay::register_custom_operator( \
      #type, []() -> std::shared_ptr<::ge::BaseCustomOp> { return std::make_shared<type>(); })
