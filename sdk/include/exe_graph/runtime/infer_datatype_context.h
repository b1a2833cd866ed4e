#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

class InferDataTypeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  ge::DataType GetInputDataType(size_t index) const { return TypeOf(GetInputDesc(index)); }
  ge::DataType GetDynamicInputDataType(size_t ir_index, size_t relative_index) const {
    return TypeOf(GetDynamicInputDesc(ir_index, relative_index));
  }
  ge::DataType GetRequiredInputDataType(size_t ir_index) const {
    return GetDynamicInputDataType(ir_index, 0);
  }
  ge::DataType GetOptionalInputDataType(size_t ir_index) const {
    return GetDynamicInputDataType(ir_index, 0);
  }
  ge::DataType GetOutputDataType(size_t index) const { return TypeOf(GetOutputDesc(index)); }
  ge::graphStatus SetOutputDataType(size_t index, ge::DataType datatype) {
    Tensor* output = node_->outputs.at(index);
    if (output == nullptr) return ge::GRAPH_FAILED;
    output->SetDataType(datatype);
    return ge::GRAPH_SUCCESS;
  }

 private:
  static ge::DataType TypeOf(const CompileTimeTensorDesc* desc) {
    return desc ? desc->GetDataType() : ge::DT_UNDEFINED;
  }
};

}  // namespace gert
