// The Ascend C kernel API.
#pragma once

#include "cce/language.h"

#include "basic_api/atomic.h"
#include "basic_api/cache.h"
#include "basic_api/constants.h"
#include "basic_api/cross_core_sync.h"
#include "basic_api/cube_load.h"
#include "basic_api/data_copy.h"
#include "basic_api/debug.h"
#include "basic_api/fixpipe.h"
#include "basic_api/handoff.h"
#include "basic_api/layout.h"
#include "basic_api/local_mem_allocator.h"
#include "basic_api/mmad.h"
#include "basic_api/numeric_limits.h"
#include "basic_api/permute.h"
#include "basic_api/pipe.h"
#include "basic_api/pipe_sync.h"
#include "basic_api/reduce.h"
#include "basic_api/scalar.h"
#include "basic_api/sort.h"
#include "basic_api/standard.h"
#include "basic_api/system.h"
#include "basic_api/tensor.h"
#include "basic_api/tensor_operators.h"
#include "basic_api/tiling.h"
#include "basic_api/transpose.h"
#include "basic_api/utils.h"
#include "basic_api/vector_cast.h"
#include "basic_api/vector_compound.h"
#include "basic_api/vector_registers.h"
#include "cce/movement_builtins.h"
#include "cce/vector_builtins.h"

#include "adv_api/kernel_api.h"

#if __NPU_ARCH__ == 3510
#include "basic_api/reg_compute/kernel_reg_compute_intf.h"
#include "cce/register_builtins.h"
#include "simt_api/cpp/kernel_simt_intf.h"
#endif
