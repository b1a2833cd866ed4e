#pragma once

#include "graph/operator.h"

namespace ge {

class OperatorFactory {
 public:
  // From REG_OP or from an installed OpDef. The result is empty if there is neither.
  static Operator CreateOperator(const belay::NameText& operator_name, const belay::NameText& operator_type);
  static bool IsExistOp(const belay::NameText& operator_type) {
    return !CreateOperator("", operator_type).IsEmpty();
  }
};

}  // namespace ge
