#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace belay {
struct CustomCall;
}

namespace gert {

class EagerOpExecutionContext : public ExtendedKernelContext {
 public:
  EagerOpExecutionContext(belay::NodeState* node, belay::CustomCall* call)
      : ExtendedKernelContext(node), call_(call) {}

  void* GetStream() const;
  const Tensor* GetOutputTensor(size_t index) const { return node_->outputs.at(index); }
  // These return null if there is no such output or input.
  Tensor* MallocOutputTensor(size_t index, const StorageShape& shape, const StorageFormat& format,
                             ge::DataType dtype);
  Tensor* MakeOutputRefInput(size_t output_index, size_t input_index) const;
  // It lasts until the node's work on the stream is done.
  void* MallocWorkSpace(size_t size);

 private:
  belay::CustomCall* call_;
};

}  // namespace gert
