#pragma once

// Belay's built-in elementwise operators, as graph nodes.

#include "graph/operator_reg.h"

namespace ge {

// clang-format off
#define BELAY_BINARY_PROTOTYPE(type, dtypes) \
  REG_OP(type).INPUT(x1, dtypes).INPUT(x2, dtypes).OUTPUT(y, dtypes).OP_END_FACTORY_REG(type)

BELAY_BINARY_PROTOTYPE(Xdivy, TensorType::FLOAT())
// clang-format on

}  // namespace ge
