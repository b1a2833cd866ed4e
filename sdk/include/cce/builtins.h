// The compiler's built-in constants, variables and synchronisation functions.
#pragma once

#include <type_traits>

#include "belay/device/this_core.h"
#include "belay/instructions/sync.h"
#include "belay/instructions/system.h"

namespace AscendC {
constexpr int32_t MIX = 0;
constexpr int32_t AIC = 1;
constexpr int32_t AIV = 2;
}  // namespace AscendC

#ifdef __DAV_CUBE__
constexpr int32_t g_coreType = AscendC::AIC;
#else
constexpr int32_t g_coreType = AscendC::AIV;
#endif

using belay::block_idx;
using belay::block_num;

// The empty pack makes any other min or max, the standard's or the user's, the better match.
template <class A, class B, class... None>
constexpr auto min(A a, B b, None...)
    -> std::enable_if_t<sizeof...(None) == 0, decltype(true ? A(a) : B(b))> {
  return b < a ? b : a;
}
template <class A, class B, class... None>
constexpr auto max(A a, B b, None...)
    -> std::enable_if_t<sizeof...(None) == 0, decltype(true ? A(a) : B(b))> {
  return a < b ? b : a;
}
template <class T, class... None>
auto sqrt(T x, None...) -> std::enable_if_t<sizeof...(None) == 0 && std::is_same_v<T, float>, T> {
  return __builtin_sqrtf(x);
}

namespace belay {
#ifdef BELAY_EXTRA_UB_KIBIBYTES
constexpr uint8_t kExtraUbKibibytes = BELAY_EXTRA_UB_KIBIBYTES;
#else
constexpr uint8_t kExtraUbKibibytes = 0;
#endif
// The sizes of the architecture being compiled for. Its chips differ only in their numbers of cores.
constexpr LocalSizes kTargetSizes = local_sizes(Arch{__NPU_ARCH__}).with_more_ub(kExtraUbKibibytes);
}  // namespace belay

constexpr uint64_t ASC_UB_SIZE = belay::kTargetSizes[belay::Space::UB];
constexpr uint64_t ASC_L1_SIZE = belay::kTargetSizes[belay::Space::L1];
constexpr uint64_t ASC_L0A_SIZE = belay::kTargetSizes[belay::Space::L0A];
constexpr uint64_t ASC_L0B_SIZE = belay::kTargetSizes[belay::Space::L0B];
constexpr uint64_t ASC_L0C_SIZE = belay::kTargetSizes[belay::Space::L0C];
constexpr uint64_t ASC_BT_SIZE = belay::kTargetSizes[belay::Space::BiasTable];

enum pipe_t { PIPE_S, PIPE_V, PIPE_M, PIPE_MTE1, PIPE_MTE2, PIPE_MTE3, PIPE_ALL, PIPE_FIX = 10 };
// A fixed underlying type, because programs cast any integer to it.
enum event_t : int32_t {
  EVENT_ID0,
  EVENT_ID1,
  EVENT_ID2,
  EVENT_ID3,
  EVENT_ID4,
  EVENT_ID5,
  EVENT_ID6,
  EVENT_ID7
};
enum mem_dsb_t { DSB_ALL, DSB_DDR, DSB_UB, DSB_SEQ };
enum cache_line_t { SINGLE_CACHE_LINE, ENTIRE_DATA_CACHE };
enum dcci_dst_t { CACHELINE_ALL, CACHELINE_UB, CACHELINE_OUT, CACHELINE_ATOMIC };

namespace belay {

// PIPE_ALL becomes the scalar pipe, which issues for all the others.
constexpr Pipe pipe_of(pipe_t pipe) {
  return pipe == PIPE_FIX ? Pipe::FIX : pipe == PIPE_ALL ? Pipe::S : static_cast<Pipe>(pipe);
}

inline void barrier(const Call& call, pipe_t pipe) {
  pipe == PIPE_ALL ? full_barrier(call) : pipe_barrier(call, pipe_of(pipe));
}

}  // namespace belay

BELAY_API void set_flag(pipe_t from, pipe_t to, int32_t id) {
  belay::set_flag("set_flag", belay::pipe_of(from), belay::pipe_of(to), id);
}
BELAY_API void wait_flag(pipe_t from, pipe_t to, int32_t id) {
  belay::wait_flag("wait_flag", belay::pipe_of(from), belay::pipe_of(to), id);
}
BELAY_API void pipe_barrier(pipe_t pipe) { belay::barrier("pipe_barrier", pipe); }

// The message holds the mode in bits 4 and 5, and the flag in bits 8 to 11.
BELAY_API void ffts_cross_core_sync(pipe_t pipe, uint64_t message) {
  belay::cross_core_set("ffts_cross_core_sync", belay::CrossCoreMode(message >> 4 & 3), belay::pipe_of(pipe),
                        message >> 8 & 15);
}
BELAY_API void wait_flag_dev(pipe_t pipe, int64_t flag) {
  belay::cross_core_wait("wait_flag_dev", belay::CrossCoreMode::SameKind, belay::pipe_of(pipe), flag);
}
BELAY_API void wait_flag_dev(int64_t flag) { wait_flag_dev(PIPE_S, flag); }
// Cross-core flags need no memory here.
inline void set_ffts_base_addr(uint64_t) {}

#if __NPU_ARCH__ == 3510
BELAY_API void set_intra_block(pipe_t pipe, uint8_t flag) {
  belay::cross_core_set("set_intra_block", belay::CrossCoreMode::SingleVector, belay::pipe_of(pipe), flag);
}
BELAY_API void wait_intra_block(pipe_t pipe, uint8_t flag) {
  belay::cross_core_wait("wait_intra_block", belay::CrossCoreMode::SingleVector, belay::pipe_of(pipe), flag);
}
BELAY_API void get_buf(pipe_t pipe, uint8_t id, bool) {
  belay::lock_mutex("get_buf", belay::pipe_of(pipe), id);
}
BELAY_API void rls_buf(pipe_t pipe, uint8_t id, bool) {
  belay::unlock_mutex("rls_buf", belay::pipe_of(pipe), id);
}
#endif

inline void dsb(mem_dsb_t) { __atomic_thread_fence(__ATOMIC_ACQ_REL); }
BELAY_API void dcci(const volatile void* address, uint64_t /*lines*/,
                    uint64_t /*destination*/ = CACHELINE_OUT) {
  belay::note_cache_flush("dcci", const_cast<const void*>(address));
}
inline void icache_preload(int64_t) {}

constexpr int64_t clz(uint64_t value) { return value == 0 ? 64 : __builtin_clzll(value); }
constexpr int64_t bcnt1(uint64_t value) { return __builtin_popcountll(value); }
constexpr int64_t bcnt0(uint64_t value) { return bcnt1(~value); }
constexpr int64_t sff1(uint64_t value) { return __builtin_ffsll(value) - 1; }
constexpr int64_t sff0(uint64_t value) { return sff1(~value); }
constexpr uint64_t sbitset1(uint64_t value, int64_t bit) { return value | uint64_t{1} << bit; }
constexpr uint64_t sbitset0(uint64_t value, int64_t bit) { return ~sbitset1(~value, bit); }

inline int64_t get_block_idx() { return block_idx; }
inline int64_t get_block_num() { return block_num; }
inline int64_t get_subblockid() { return belay::this_core.sub_block; }
inline int64_t get_subblockdim() { return belay::this_core.sub_blocks; }
BELAY_API int64_t get_sys_cnt() { return belay::system_cycle("get_sys_cnt"); }

// Programs cast the result to a UB pointer, so it has to be a real address.
BELAY_API uint64_t get_imm(uint64_t offset) {
  const belay::Call call("get_imm");
  return reinterpret_cast<uint64_t>(belay::expose(call, belay::local_region(call, belay::Space::UB, offset)));
}
