#include "op_host/step_size.h"

#include <cfloat>
#include <cstdint>

float StepSize() { return static_cast<int64_t>(FLT_MAX) == INT64_MAX ? 1 : 0; }
