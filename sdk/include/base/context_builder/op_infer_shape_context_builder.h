#pragma once

#include "base/context_builder/context_holder.h"
#include "exe_graph/runtime/infer_shape_context.h"

namespace gert {

class OpInferShapeContextBuilder : public OpContextBuilderBase<OpInferShapeContextBuilder> {
 public:
  ContextHolder<InferShapeContext> Build() { return ContextHolder<InferShapeContext>(node_); }
};

}  // namespace gert
