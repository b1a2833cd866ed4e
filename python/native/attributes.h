#pragma once

#include <ATen/core/ivalue.h>

#include "belay/operator/attribute.h"

namespace belay::npu {

// None stands for the attribute's default.
Attribute attribute_from(const c10::IValue& value, Attribute::Kind kind);

}  // namespace belay::npu
