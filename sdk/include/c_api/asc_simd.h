// The C API: the instructions as functions of raw pointers and registers.
#pragma once

#include "c_api/copy.h"
#include "c_api/cube.h"
#include "c_api/system.h"
#include "c_api/vector.h"
#include "utils/debug/asc_assert.h"

#if __NPU_ARCH__ == 3510
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wpsabi"
#include "c_api/register_compute.h"
#include "c_api/register_memory.h"
#pragma clang diagnostic pop
// The scalar unit shares its atomics and asc_dcci_single with SIMT threads.
#include "simt_api/device_atomic_functions.h"
#include "simt_api/device_functions.h"
#endif
