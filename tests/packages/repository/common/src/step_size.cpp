#include "op_host/step_size.h"

float StepSize() { return 1; }
