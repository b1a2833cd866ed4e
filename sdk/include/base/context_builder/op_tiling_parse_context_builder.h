#pragma once

#include "base/context_builder/context_holder.h"
#include "exe_graph/runtime/tiling_parse_context.h"

namespace gert {

class OpTilingParseContextBuilder : public OpContextBuilderBase<OpTilingParseContextBuilder> {
 public:
  OpTilingParseContextBuilder& CompiledInfo(const void* compile_info) {
    return Borrow(node_.compile_info, compile_info);
  }
  OpTilingParseContextBuilder& CompiledJson(const ge::char_t* compiled_json) {
    return Set(node_.compiled_json, compiled_json);
  }

  ContextHolder<TilingParseContext> Build() { return ContextHolder<TilingParseContext>(node_); }
};

}  // namespace gert
