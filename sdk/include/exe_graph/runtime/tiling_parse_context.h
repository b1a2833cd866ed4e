#pragma once

#include "exe_graph/runtime/extended_kernel_context.h"

namespace gert {

class TilingParseContext : public ExtendedKernelContext {
 public:
  using ExtendedKernelContext::ExtendedKernelContext;

  fe::PlatFormInfos* GetPlatformInfo() const { return node_->platform; }
  const ge::char_t* GetCompiledJson() const { return node_->compiled_json; }
  template <class T>
  T* GetCompiledInfo() {
    return static_cast<T*>(node_->compile_info);
  }
};

}  // namespace gert
