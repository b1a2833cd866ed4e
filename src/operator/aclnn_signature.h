#pragma once

#include <algorithm>

#include "belay/operator/definition.h"

namespace belay {

// An output with an input's name is that input, changed in place. The aclnn function takes it once.
inline bool is_in_place(const OperatorDefinition& definition, const PortDefinition& output) {
  return std::ranges::count(definition.inputs, output.name, &PortDefinition::name) != 0;
}

}  // namespace belay
