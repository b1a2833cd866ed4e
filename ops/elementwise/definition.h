// What the definitions and tiling of the built-in elementwise operators share.
#pragma once

#include "atvoss/broadcast/broadcast_tiling.h"
#include "belay/expression/fused.h"
#include "graphs.h"
#include "op_host/infershape_broadcast_util.h"
#include "register/op_def_registry.h"

namespace elementwise {

using Dtypes = std::vector<ge::DataType>;

// Followed by `others`.
inline Dtypes Numbers(const Dtypes& others = {}) {
  Dtypes all = {ge::DT_FLOAT, ge::DT_FLOAT16,   ge::DT_BF16,      ge::DT_DOUBLE,
                ge::DT_INT8,  ge::DT_UINT8,     ge::DT_INT16,     ge::DT_INT32,
                ge::DT_INT64, ge::DT_COMPLEX32, ge::DT_COMPLEX64, ge::DT_COMPLEX128};
  all.insert(all.end(), others.begin(), others.end());
  return all;
}

// Only a graph's ports matter to tiling, so one of any types will do.
template <class Graph>
void AddKernels(ops::OpAICoreDef& core) {
  core.SetTiling([](gert::TilingContext* context) { return BroadcastBaseTiling<Graph>(context).DoTiling(); });
  for (const char* chip : {"ascend910b", "ascend910_93", "ascend950"}) core.AddConfig(chip);
}

// Both inputs have one dtype, or one is fp32 and the other a 16-bit float.
class BinaryDef : public ops::OpDef {
 protected:
  BinaryDef(const char* name, const Dtypes& dtypes) : OpDef(name) {
    const auto then = [&](Dtypes mixed) {
      mixed.insert(mixed.begin(), dtypes.begin(), dtypes.end());
      return mixed;
    };
    Input("x1").DataType(then({ge::DT_FLOAT16, ge::DT_FLOAT, ge::DT_BF16, ge::DT_FLOAT}));
    Input("x2").DataType(then({ge::DT_FLOAT, ge::DT_FLOAT16, ge::DT_FLOAT, ge::DT_BF16}));
    Output("y").DataType(then(Dtypes(4, ge::DT_FLOAT)));
    SetInferShape(InferShape4Broadcast);
    AddKernels<BinaryGraph<Vec::Add, float, float, float>>(AICore());
  }
};

}  // namespace elementwise
