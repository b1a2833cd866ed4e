#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"
#include "exe_graph/runtime/range.h"

namespace gert {

using TensorRange = Range<Tensor>;

// Bounds the shapes of outputs that only the kernel can know. Belay asks when the inputs are at hand, so the
// range of an input is its one shape.
class InferShapeRangeContext : public ExtendedKernelContext {
 public:
  explicit InferShapeRangeContext(belay::NodeState* node);

  const Range<Shape>* GetInputShapeRange(size_t index) const {
    return Of(input_shapes_, GetInputTensor(index));
  }
  const Range<Shape>* GetDynamicInputShapeRange(size_t ir_index, size_t relative_index) const {
    return Of(input_shapes_, GetDynamicInputTensor(ir_index, relative_index));
  }
  const Range<Shape>* GetRequiredInputShapeRange(size_t ir_index) const {
    return GetDynamicInputShapeRange(ir_index, 0);
  }
  const Range<Shape>* GetOptionalInputShapeRange(size_t ir_index) const {
    return GetDynamicInputShapeRange(ir_index, 0);
  }

  const TensorRange* GetInputTensorRange(size_t index) const { return Of(inputs_, GetInputTensor(index)); }
  const TensorRange* GetDynamicInputTensorRange(size_t ir_index, size_t relative_index) const {
    return Of(inputs_, GetDynamicInputTensor(ir_index, relative_index));
  }
  const TensorRange* GetRequiredInputTensorRange(size_t ir_index) const {
    return GetDynamicInputTensorRange(ir_index, 0);
  }
  const TensorRange* GetOptionalInputTensorRange(size_t ir_index) const {
    return GetDynamicInputTensorRange(ir_index, 0);
  }

  Range<Shape>* GetOutputShapeRange(size_t index) {
    return index < outputs_.size() ? &outputs_[index] : nullptr;
  }

 private:
  template <class T>
  const T* Of(const std::vector<T>& ranges, const Tensor* input) const {
    return input ? &ranges[input - node_->inputs.tensors.data()] : nullptr;
  }

  std::vector<TensorRange> inputs_;
  std::vector<Range<Shape>> input_shapes_;
  std::vector<Shape> output_bounds_;
  std::vector<Range<Shape>> outputs_;
};

}  // namespace gert
