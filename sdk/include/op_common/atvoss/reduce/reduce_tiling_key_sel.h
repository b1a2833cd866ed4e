// The selection of an operator that has no template parameters of its own.
#pragma once

#include "op_common/atvoss/reduce/reduce_tiling_key_decl.h"

ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(BELAY_REDUCE_SEL()));
