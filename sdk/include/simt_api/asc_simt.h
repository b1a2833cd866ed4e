// The whole SIMT API.
#pragma once

#include "simt_api/asc_bf16.h"
#include "simt_api/asc_fp16.h"
#include "simt_api/asc_fp8.h"
#include "utils/debug/asc_assert.h"
