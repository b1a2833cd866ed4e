#pragma once

#include "register/op_impl_registry.h"

// On the card this tiling runs on the AI CPU. Here all tiling runs on the host.
#define DEVICE_IMPL_OP_OPTILING(op_type) IMPL_OP(op_type)
