#pragma once

// Belay's built-in elementwise operators, as graph nodes.

#include "graph/operator_reg.h"

namespace ge {

// clang-format off
#define BELAY_BINARY_PROTOTYPE(type, dtypes) \
  REG_OP(type).INPUT(x1, dtypes).INPUT(x2, dtypes).OUTPUT(y, dtypes).OP_END_FACTORY_REG(type)

BELAY_BINARY_PROTOTYPE(Add, TensorType::ALL())
BELAY_BINARY_PROTOTYPE(Sub, TensorType::ALL())
BELAY_BINARY_PROTOTYPE(Mul, TensorType::ALL())
BELAY_BINARY_PROTOTYPE(Div, TensorType::ALL())
BELAY_BINARY_PROTOTYPE(Xdivy, TensorType::FLOAT())

REG_OP(Cast).INPUT(x, TensorType::ALL()).OUTPUT(y, TensorType::ALL()).REQUIRED_ATTR(dst_type, Int)
    .OP_END_FACTORY_REG(Cast)
// clang-format on

}  // namespace ge
