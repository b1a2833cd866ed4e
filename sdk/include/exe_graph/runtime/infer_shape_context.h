#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

class InferShapeContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const Shape* GetInputShape(size_t index) const { return ShapeOf(node_->inputs.at(index)); }
  const Shape* GetDynamicInputShape(size_t ir_index, size_t relative_index) const {
    return ShapeOf(node_->inputs.of_port(ir_index, relative_index));
  }
  const Shape* GetRequiredInputShape(size_t ir_index) const { return GetDynamicInputShape(ir_index, 0); }
  const Shape* GetOptionalInputShape(size_t ir_index) const { return GetDynamicInputShape(ir_index, 0); }
  Shape* GetOutputShape(size_t index) { return ShapeOf(node_->outputs.at(index)); }

 private:
  static Shape* ShapeOf(Tensor* tensor) { return tensor ? &tensor->MutableOriginShape() : nullptr; }
};

}  // namespace gert
