#pragma once

#include "base/context_builder/context_holder.h"
#include "exe_graph/runtime/tiling_context.h"

namespace gert {

class OpTilingContextBuilder : public OpContextBuilderBase<OpTilingContextBuilder> {
 public:
  OpTilingContextBuilder& CompileInfo(const void* compile_info) {
    return Borrow(node_.compile_info, compile_info);
  }
  OpTilingContextBuilder& Deterministic(int32_t deterministic) {
    return Set(node_.deterministic, deterministic);
  }
  OpTilingContextBuilder& DeterministicLevel(int32_t level) { return Deterministic(level); }
  OpTilingContextBuilder& Workspace(const ContinuousVector* workspace) {
    return Borrow(node_.workspaces, workspace);
  }
  OpTilingContextBuilder& TilingData(const gert::TilingData* tiling_data) {
    return Borrow(node_.tiling_data, tiling_data);
  }
  OpTilingContextBuilder& TilingDataSize(size_t tiling_data_size) {
    owned_ = gert::TilingData::CreateCap(tiling_data_size);
    return Borrow(node_.tiling_data, owned_.get());
  }

  ContextHolder<TilingContext> Build() { return ContextHolder<TilingContext>(node_, std::move(owned_)); }

 private:
  std::unique_ptr<uint8_t[]> owned_;
};

}  // namespace gert
