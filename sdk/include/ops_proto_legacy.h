#pragma once

#include "array_ops.h"
#include "elewise_calculation_ops.h"
