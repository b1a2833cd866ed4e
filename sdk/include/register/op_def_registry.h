#pragma once

#include "register/op_def.h"

#define OP_ADD(opType, ...)        \
  BELAY_REGISTRATION(const bool) = \
      ::belay::register_definition(#opType, [](const char* type) { return opType(type).definition(); })
