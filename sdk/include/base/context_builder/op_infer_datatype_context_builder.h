#pragma once

#include "base/context_builder/context_holder.h"
#include "exe_graph/runtime/infer_datatype_context.h"

namespace gert {

class OpInferDataTypeContextBuilder : public OpContextBuilderBase<OpInferDataTypeContextBuilder> {
 public:
  ContextHolder<InferDataTypeContext> Build() { return ContextHolder<InferDataTypeContext>(node_); }
};

}  // namespace gert
