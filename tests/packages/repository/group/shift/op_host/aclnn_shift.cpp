#include "opdev/op_executor.h"
