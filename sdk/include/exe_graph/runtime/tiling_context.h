#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

class TilingContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  const StorageShape* GetInputShape(size_t index) const { return ShapeOf(GetInputTensor(index)); }
  const StorageShape* GetDynamicInputShape(size_t ir_index, size_t relative_index) const {
    return ShapeOf(GetDynamicInputTensor(ir_index, relative_index));
  }
  const StorageShape* GetRequiredInputShape(size_t ir_index) const {
    return GetDynamicInputShape(ir_index, 0);
  }
  const StorageShape* GetOptionalInputShape(size_t ir_index) const {
    return GetDynamicInputShape(ir_index, 0);
  }
  const StorageShape* GetOutputShape(size_t index) const { return ShapeOf(node_->outputs.at(index)); }

  // Kernels are given dense tensors, never views.
  bool InputIsView(size_t) const { return false; }
  bool RequiredInputIsView(size_t) const { return false; }
  bool OptionalInputIsView(size_t) const { return false; }
  bool DynamicInputIsView(size_t, size_t) const { return false; }
  bool OutputIsView(size_t) const { return false; }
  const Stride* GetInputStride(size_t) const { return nullptr; }
  const Stride* GetRequiredInputStride(size_t) const { return nullptr; }
  const Stride* GetOptionalInputStride(size_t) const { return nullptr; }
  const Stride* GetDynamicInputStride(size_t, size_t) const { return nullptr; }
  const Stride* GetOutputStride(size_t) const { return nullptr; }

  fe::PlatFormInfos* GetPlatformInfo() const { return node_->platform; }
  const void* GetCompileInfo() const { return node_->compile_info; }
  template <class T>
  const T* GetCompileInfo() const {
    return static_cast<const T*>(node_->compile_info);
  }
  int32_t GetDeterministic() const { return node_->deterministic; }
  int32_t GetDeterministicLevel() const { return node_->deterministic; }

  TilingData* GetRawTilingData() { return node_->tiling_data; }
  // Also sets the size of the data. Null if a T does not fit.
  template <class T>
  T* GetTilingData() {
    return static_cast<T*>(ResizeTilingData(sizeof(T)));
  }
  size_t* GetWorkspaceSizes(size_t workspace_count);
  size_t GetWorkspaceNum() const { return node_->workspaces ? node_->workspaces->GetSize() : 0; }

  uint64_t GetTilingKey() const { return node_->choices.key; }
  ge::graphStatus SetTilingKey(uint64_t tiling_key) { return Set(node_->choices.key, tiling_key); }
  uint32_t GetBlockDim() const { return node_->choices.blocks; }
  ge::graphStatus SetBlockDim(uint32_t block_dim) { return Set(node_->choices.blocks, block_dim); }
  uint32_t GetSimdNumBlocks() const { return GetBlockDim(); }
  ge::graphStatus SetSimdNumBlocks(uint32_t num_blocks) { return SetBlockDim(num_blocks); }
  uint32_t GetAicpuBlockDim() const { return node_->choices.aicpu_blocks; }
  ge::graphStatus SetAicpuBlockDim(uint32_t block_dim) { return Set(node_->choices.aicpu_blocks, block_dim); }
  uint32_t GetAicpuNumBlocks() const { return GetAicpuBlockDim(); }
  ge::graphStatus SetAicpuNumBlocks(uint32_t num_blocks) { return SetAicpuBlockDim(num_blocks); }
  uint32_t GetScheduleMode() const { return node_->choices.schedule_mode; }
  ge::graphStatus SetScheduleMode(uint32_t schedule_mode) {
    return Set(node_->choices.schedule_mode, schedule_mode);
  }
  uint32_t GetDynUBufSize() const { return node_->choices.ub_bytes; }
  ge::graphStatus SetDynUBufSize(uint32_t dyn_ubuf_size) {
    return Set(node_->choices.ub_bytes, dyn_ubuf_size);
  }
  uint32_t GetLocalMemorySize() const { return GetDynUBufSize(); }
  ge::graphStatus SetLocalMemorySize(uint32_t local_memory_size) { return SetDynUBufSize(local_memory_size); }
  int32_t GetTilingCond() const { return node_->choices.condition; }
  ge::graphStatus SetTilingCond(int32_t tiling_cond) { return Set(node_->choices.condition, tiling_cond); }
  bool NeedAtomic() const { return node_->choices.needs_atomic; }
  ge::graphStatus SetNeedAtomic(bool atomic) { return Set(node_->choices.needs_atomic, atomic); }
  const Dim3* GetSimtGridDim() const { return &node_->choices.simt_blocks; }
  ge::graphStatus SetSimtGridDim(const Dim3& grid_dim) { return Set(node_->choices.simt_blocks, grid_dim); }
  const Dim3* GetSimtBlockDim() const { return &node_->choices.simt_threads; }
  ge::graphStatus SetSimtBlockDim(const Dim3& block_dim) {
    return Set(node_->choices.simt_threads, block_dim);
  }

 private:
  static const StorageShape* ShapeOf(const Tensor* tensor) { return tensor ? &tensor->GetShape() : nullptr; }
  template <class T>
  static ge::graphStatus Set(T& choice, const T& value) {
    choice = value;
    return ge::GRAPH_SUCCESS;
  }
  void* ResizeTilingData(size_t size);
};

}  // namespace gert
