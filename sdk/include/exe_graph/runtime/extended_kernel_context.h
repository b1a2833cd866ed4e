#pragma once

#include "belay/operator/node_state.h"

namespace gert {

class KernelContext {
 public:
  explicit KernelContext(belay::NodeState* node) : node_(node) {}

 protected:
  belay::NodeState* node_;
};

class ComputeNodeInfo : public KernelContext {
 public:
  using KernelContext::KernelContext;

  const ge::char_t* GetNodeType() const { return node_->type.GetString(); }
  const ge::char_t* GetNodeName() const { return node_->name.GetString(); }
  const RuntimeAttrs* GetAttrs() const { return &node_->attributes; }
  size_t GetInputsNum() const { return node_->inputs.tensors.size(); }
  size_t GetOutputsNum() const { return node_->outputs.tensors.size(); }
  size_t GetIrInputsNum() const { return node_->inputs.ports.size(); }
  size_t GetIrOutputsNum() const { return node_->outputs.ports.size(); }
  const AnchorInstanceInfo* GetInputInstanceInfo(size_t ir_index) const {
    return node_->inputs.port(ir_index);
  }
  const AnchorInstanceInfo* GetOutputInstanceInfo(size_t ir_index) const {
    return node_->outputs.port(ir_index);
  }
  const CompileTimeTensorDesc* GetInputTdInfo(size_t index) const { return node_->inputs.at(index); }
  const CompileTimeTensorDesc* GetOutputTdInfo(size_t index) const { return node_->outputs.at(index); }
};

// An `index` counts the tensors that the node was given; an `ir_index` counts the ports of its definition.
class ExtendedKernelContext : public ComputeNodeInfo {
 public:
  using ComputeNodeInfo::ComputeNodeInfo;

  const ComputeNodeInfo* GetComputeNodeInfo() const { return this; }
  size_t GetComputeNodeInputNum() const { return GetInputsNum(); }
  size_t GetComputeNodeOutputNum() const { return GetOutputsNum(); }
  const AnchorInstanceInfo* GetIrInputInstanceInfo(size_t ir_index) const {
    return GetInputInstanceInfo(ir_index);
  }
  const AnchorInstanceInfo* GetIrOutputInstanceInfo(size_t ir_index) const {
    return GetOutputInstanceInfo(ir_index);
  }

  const Tensor* GetInputTensor(size_t index) const { return node_->inputs.at(index); }
  const Tensor* GetDynamicInputTensor(size_t ir_index, size_t relative_index) const {
    return node_->inputs.of_port(ir_index, relative_index);
  }
  const Tensor* GetRequiredInputTensor(size_t ir_index) const { return GetDynamicInputTensor(ir_index, 0); }
  const Tensor* GetOptionalInputTensor(size_t ir_index) const { return GetDynamicInputTensor(ir_index, 0); }

  const CompileTimeTensorDesc* GetInputDesc(size_t index) const { return GetInputTensor(index); }
  const CompileTimeTensorDesc* GetDynamicInputDesc(size_t ir_index, size_t relative_index) const {
    return GetDynamicInputTensor(ir_index, relative_index);
  }
  const CompileTimeTensorDesc* GetRequiredInputDesc(size_t ir_index) const {
    return GetDynamicInputDesc(ir_index, 0);
  }
  const CompileTimeTensorDesc* GetOptionalInputDesc(size_t ir_index) const {
    return GetDynamicInputDesc(ir_index, 0);
  }
  const CompileTimeTensorDesc* GetOutputDesc(size_t index) const { return GetOutputTdInfo(index); }
};

}  // namespace gert
