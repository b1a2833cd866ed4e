// What the vendor's compiler knows without any header. The driver includes this first in all kernel code, and
// defines __NPU_ARCH__ and one of __DAV_VEC__ and __DAV_CUBE__.
#pragma once

#ifndef __NPU_ARCH__
#error "this is kernel code: compile it with bisheng or `belay run`, or link it to a tikicpulib target"
#endif
#if !defined(__DAV_VEC__) && !defined(__DAV_CUBE__)
#define __DAV_VEC__
#endif

#define __CCE__ 1
#define __CCE_IS_AICORE__ 1
#if __NPU_ARCH__ == 2201
#ifndef __CCE_AICORE__
#define __CCE_AICORE__ 220
#endif
#ifdef __DAV_CUBE__
#define __DAV_C220_CUBE__ 1
#else
#define __DAV_C220_VEC__ 1
#endif
#elif __NPU_ARCH__ == 3510
#ifndef __CCE_AICORE__
#define __CCE_AICORE__ 310
#endif
#define __DAV_C310__ 1
#ifdef __DAV_CUBE__
#define __DAV_C310_CUBE__ 1
#else
#define __DAV_C310_VEC__ 1
#endif
#else
#error "Belay supports dav-2201 and dav-3510"
#endif

#include "cce/builtins.h"
#include "cce/constant_bytes.h"
#include "cce/qualifiers.h"
#include "cce/types.h"
#if __NPU_ARCH__ == 3510
#include "cce/vector_function.h"
#endif
