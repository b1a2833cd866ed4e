#pragma once

#include "register/op_def.h"

#define REGISTER_OP_AICORE_CONFIG(opType, socVersion, ...) \
  BELAY_REGISTRATION(const bool) =                         \
      ::belay::register_unit(#opType, [] { return (__VA_ARGS__)().definition(#socVersion); })
