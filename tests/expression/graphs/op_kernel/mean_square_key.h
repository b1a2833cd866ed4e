#pragma once

#include "atvoss/reduce/reduce_tiling_key_sel.h"

ASCENDC_TPL_ARGS_DECL(MeanSquare, REDUCE_TPL_KEY_DECL());
