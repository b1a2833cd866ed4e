#pragma once

// An operator's kernel, where DT_FLOAT is a macro, may reach this header through one that it shares with the
// host.
#ifndef DT_FLOAT

// Operators' sources count on the standard headers that the vendor's version brings along.
#include <functional>
#include <map>
#include <set>
#include <string>

#include "belay/operator/definition.h"
#include "exe_graph/runtime/infer_datatype_context.h"
#include "exe_graph/runtime/infer_shape_context.h"
#include "exe_graph/runtime/infer_shape_range_context.h"
#include "exe_graph/runtime/tiling_context.h"
#include "exe_graph/runtime/tiling_parse_context.h"
#include "securec.h"

namespace ge {
class Operator;
}

namespace gert {

enum TilingPlacement { TILING_ON_HOST, TILING_ON_AICPU };

struct OpImplKernelRegistry {
  using InferShapeKernelFunc = ge::graphStatus (*)(InferShapeContext*);
  using InferShapeRangeKernelFunc = ge::graphStatus (*)(InferShapeRangeContext*);
  using InferDataTypeKernelFunc = ge::graphStatus (*)(InferDataTypeContext*);
  using TilingKernelFunc = ge::graphStatus (*)(TilingContext*);
  using TilingParseFunc = ge::graphStatus (*)(TilingParseContext*);
  using KernelFunc = ge::graphStatus (*)(KernelContext*);
  using OpImplFunctionsV2 = belay::OperatorFunctions;
};

class OpImplRegisterV2 : public OpImplKernelRegistry {
 public:
  explicit OpImplRegisterV2(const ge::char_t* op_type) : functions_(&belay::register_functions(op_type)) {}

  OpImplRegisterV2& InferShape(InferShapeKernelFunc function) {
    return Set(functions_->infer_shape, function);
  }
  OpImplRegisterV2& InferShapeRange(InferShapeRangeKernelFunc function) {
    return Set(functions_->infer_shape_range, function);
  }
  OpImplRegisterV2& InferDataType(InferDataTypeKernelFunc function) {
    return Set(functions_->infer_datatype, function);
  }
  OpImplRegisterV2& InferOutDataTypeSameWithFirstInput();
  OpImplRegisterV2& Tiling(TilingKernelFunc function, size_t max_tiling_data_size = 2048) {
    functions_->max_tiling_data_size = max_tiling_data_size;
    return Set(functions_->tiling, function);
  }
  template <class Info>
  OpImplRegisterV2& TilingParse(TilingParseFunc function) {
    functions_->make_compile_info = &Make<Info>;
    return Set(functions_->tiling_parse, function);
  }
  template <class Info>
  OpImplRegisterV2& TilingParse(KernelFunc function) {
    functions_->make_compile_info = &Make<Info>;
    return Set(functions_->untyped_tiling_parse, function);
  }

  OpImplRegisterV2& InputsDataDependency(std::initializer_list<int32_t> inputs) {
    return Mark(functions_->needed_inputs, inputs);
  }
  OpImplRegisterV2& TilingInputsDataDependency(std::initializer_list<int32_t> inputs,
                                               std::initializer_list<TilingPlacement> = {}) {
    return InputsDataDependency(inputs);
  }
  OpImplRegisterV2& OutputShapeDependOnCompute(std::initializer_list<int32_t> outputs) {
    return Mark(functions_->computed_outputs, outputs);
  }

  // Private attributes follow the declared ones.
  template <class... Default>
  OpImplRegisterV2& PrivateAttr(const ge::char_t*, const Default&... value) {
    functions_->private_attributes.emplace_back(value...);
    return *this;
  }

  // These steer the search for a prebuilt binary and the placing of tensors. Belay needs neither.
  OpImplRegisterV2& GenSimplifiedKey(ge::graphStatus (*)(TilingContext*, ge::char_t*)) { return *this; }
  OpImplRegisterV2& HostInputs(std::initializer_list<int32_t>) { return *this; }
  OpImplRegisterV2& NullableOutputs(std::initializer_list<int32_t>) { return *this; }

 private:
  template <class Info>
  static std::shared_ptr<void> Make() {
    return std::make_shared<Info>();
  }
  template <class Function>
  OpImplRegisterV2& Set(Function& slot, Function function) {
    slot = function;
    return *this;
  }
  OpImplRegisterV2& Mark(uint64_t& mask, std::initializer_list<int32_t> ports);

  belay::OperatorFunctions* functions_;
};

}  // namespace gert

#define BELAY_PASTE_NOW(a, b) a##b
#define BELAY_PASTE(a, b) BELAY_PASTE_NOW(a, b)
#define BELAY_REGISTRATION(type) \
  __attribute__((unused)) static type BELAY_PASTE(belay_registration_, __COUNTER__)

#define IMPL_OP(op_type) BELAY_REGISTRATION(::gert::OpImplRegisterV2) = ::gert::OpImplRegisterV2(#op_type)
#define IMPL_OP_INFERSHAPE(op_type) IMPL_OP(op_type)
#define IMPL_OP_OPTILING(op_type) IMPL_OP(op_type)

#endif
