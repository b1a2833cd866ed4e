#pragma once

#include "ascendc/host_api/tiling/template_argument.h"

ASCENDC_TPL_ARGS_DECL(Shift, ASCENDC_TPL_DTYPE_DECL(DTYPE, C_DT_FLOAT));
ASCENDC_TPL_SEL(ASCENDC_TPL_ARGS_SEL(ASCENDC_TPL_DTYPE_SEL(DTYPE, C_DT_FLOAT)));
