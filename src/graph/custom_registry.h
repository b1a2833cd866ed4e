#pragma once

// What REG_OP and REG_AUTO_MAPPING_OP have registered.

#include <optional>

#include "graph/custom_op.h"

namespace belay {

// Null if the type is not a custom operator's.
std::shared_ptr<ge::BaseCustomOp> make_custom_operator(const ge::AscendString& type);

std::optional<OperatorDefinition> find_prototype(const ge::AscendString& type);

}  // namespace belay
