// The language's keywords. All memory is one address space here, and the driver has already read from the
// source which cores a kernel runs on, so they expand to nothing.
#pragma once

#include <cstdint>

#define __global__
#define __aicore__
#define __host__
#define __host_aicore__
#define __callee__
#define __simd_vf__
#define __simd_callee__
#define __simt_vf__
#define __simt_callee__
#define __launch_bounds__(...)
#define LAUNCH_BOUND(...)
#define __cube__
#define __vector__
#define __mix__(cubes, vectors)
#define __schedmode__(mode)
#define __kfc_workspace__
// Left to the optimiser: forcing it makes one vast function of an attention kernel, which compiles 3x slower.
#define __forceinline__ inline
#define __inout_pipe__(...)
#define __in_pipe__(...)
#define __out_pipe__(...)
#define __check_sync_alias__
#define __sync_alias__
#define __sync_noalias__

#define __gm__
#define __ubuf__
#define __local_mem__
#define __cbuf__
#define __ca__
#define __cb__
#define __cc__
#define __fbuf__
#define __ssbuf__
#define __biasbuf__

#define KERNEL_TASK_TYPE_DEFAULT(type)
#define KERNEL_TASK_TYPE(key, type)

#ifndef GM_ADDR
#define GM_ADDR __gm__ uint8_t*
#endif

#define ASCEND_IS_AIC constexpr(::g_coreType == ::AscendC::AIC)
#define ASCEND_IS_AIV constexpr(::g_coreType == ::AscendC::AIV)
#define ASCEND_IS_NOT_AIC ASCEND_IS_AIV
#define ASCEND_IS_NOT_AIV ASCEND_IS_AIC

#ifndef likely
#define likely(condition) __builtin_expect(!!(condition), 1)
#define unlikely(condition) __builtin_expect(!!(condition), 0)
#endif
