// The C API's synchronisation, system variables and scalar functions.
#pragma once

#include "basic_api/scalar.h"
#include "basic_api/system.h"
#include "basic_api/vector_registers.h"

#define ASC_IS_AIC ASCEND_IS_AIC
#define ASC_IS_AIV ASCEND_IS_AIV

constexpr int32_t C_API_AIC_TYPE = AscendC::AIC;
constexpr int32_t C_API_AIV_TYPE = AscendC::AIV;

// Makes `name` another name of `function`, under which instructions are reported.
#define BELAY_C_NAME(name, ...)             \
  template <class... Args>                  \
  BELAY_API auto name(Args&&... args) {     \
    const belay::CompositeCall call(#name); \
    return __VA_ARGS__(args...);            \
  }

// Adds the form of an instruction that waits for it to finish.
#define BELAY_C_WAITING(name)                \
  template <class... Args>                   \
  BELAY_API void name##_sync(Args... args) { \
    name(args...);                           \
    asc_sync();                              \
  }

BELAY_API void asc_init() { belay::reset_registers("asc_init"); }

BELAY_API void asc_sync() { belay::full_barrier("asc_sync"); }
BELAY_API void asc_sync_vec() { belay::full_barrier("asc_sync_vec"); }
BELAY_API void asc_sync_pipe(pipe_t pipe) { belay::barrier("asc_sync_pipe", pipe); }
// Guess: what follows waits for the pipe, whichever pipe it runs on.
BELAY_API void asc_sync_mte2(int) { belay::full_barrier("asc_sync_mte2"); }
BELAY_API void asc_sync_mte3(int) { belay::full_barrier("asc_sync_mte3"); }
BELAY_API void asc_sync_notify(pipe_t from, pipe_t to, int32_t id) {
  belay::set_flag("asc_sync_notify", belay::pipe_of(from), belay::pipe_of(to), id);
}
BELAY_API void asc_sync_wait(pipe_t from, pipe_t to, int32_t id) {
  belay::wait_flag("asc_sync_wait", belay::pipe_of(from), belay::pipe_of(to), id);
}
BELAY_C_NAME(asc_sync_data_barrier, dsb)

#define BELAY_C_CROSS_CORE(name, mode)                                                                 \
  BELAY_API void name##_arrive(pipe_t pipe, int64_t flag_id) {                                         \
    belay::cross_core_set(#name "_arrive", belay::CrossCoreMode::mode, belay::pipe_of(pipe), flag_id); \
  }                                                                                                    \
  BELAY_API void name##_wait(pipe_t pipe, int64_t flag_id) {                                           \
    belay::cross_core_wait(#name "_wait", belay::CrossCoreMode::mode, belay::pipe_of(pipe), flag_id);  \
  }
BELAY_C_CROSS_CORE(asc_sync_inter, SameKind)
BELAY_C_CROSS_CORE(asc_sync_subblock, VectorPair)
BELAY_C_CROSS_CORE(asc_sync_block, WholeBlock)

inline int64_t asc_get_block_idx() { return get_block_idx(); }
inline int64_t asc_get_block_num() { return get_block_num(); }
inline int64_t asc_get_sub_block_id() { return get_subblockid(); }
inline int64_t asc_get_sub_block_num() { return get_subblockdim(); }
BELAY_C_NAME(asc_get_arch_ver, AscendC::GetArchVersion)
BELAY_API int64_t asc_get_system_cycle() { return get_sys_cnt(); }
BELAY_API int64_t asc_get_program_counter() { return AscendC::GetProgramCounter(); }
BELAY_API int64_t asc_get_ctrl() { return get_ctrl(); }
BELAY_C_NAME(asc_set_ctrl, set_ctrl)
BELAY_C_NAME(asc_get_phy_buf_addr, get_imm)

// Caches are coherent here.
inline void asc_ub_dcci_single(void*) {}
BELAY_API void asc_dcci_entire_all() { dcci(nullptr, ENTIRE_DATA_CACHE); }
inline void asc_dcci_entire_ub() {}
BELAY_API void asc_dcci_entire_out() { dcci(nullptr, ENTIRE_DATA_CACHE); }
inline void asc_dcci_entire_atomic() {}
inline void asc_datacache_preload(const void*, int64_t) {}
inline void asc_icache_preload(const void*, int64_t = 0) {}
inline int64_t asc_get_icache_preload_status() { return 0; }

constexpr int64_t asc_clz(uint64_t value) { return AscendC::CountLeadingZero(value); }
constexpr int64_t asc_ffs(uint64_t value) { return AscendC::GetSFFValue<1>(value); }
constexpr int64_t asc_ffz(uint64_t value) { return AscendC::GetSFFValue<0>(value); }
constexpr int64_t asc_popc(uint64_t value) { return AscendC::GetBitCount<1>(value); }
constexpr int64_t asc_zero_bits_cnt(uint64_t value) { return AscendC::GetBitCount<0>(value); }
constexpr int64_t asc_sflbits(int64_t value) { return AscendC::CountBitsCntSameAsSignBit(value); }
constexpr uint64_t asc_set_nthbit(uint64_t bits, int64_t idx) { return bits | uint64_t{1} << idx; }
constexpr uint64_t asc_clear_nthbit(uint64_t bits, int64_t idx) { return bits & ~(uint64_t{1} << idx); }

#if __NPU_ARCH__ == 3510
BELAY_C_CROSS_CORE(asc_sync_intra, SingleVector)

enum ascMutexExecuteMode { ASC_LOCK_BLOCK, ASC_LOCK_NON_BLOCK };
BELAY_API void asc_lock(pipe_t pipe, uint8_t mutex_id, ascMutexExecuteMode = ASC_LOCK_BLOCK) {
  belay::lock_mutex("asc_lock", belay::pipe_of(pipe), mutex_id);
}
BELAY_API void asc_unlock(pipe_t pipe, uint8_t mutex_id, ascMutexExecuteMode = ASC_LOCK_BLOCK) {
  belay::unlock_mutex("asc_unlock", belay::pipe_of(pipe), mutex_id);
}

constexpr int64_t asc_get_vf_len() { return AscendC::GetVecLen(); }
inline void asc_dci() {}
BELAY_C_NAME(asc_store_dev, AscendC::WriteGmByPassDCache)
#else
BELAY_API void asc_dcci_single(void* dst) { dcci(dst, SINGLE_CACHE_LINE); }
BELAY_C_NAME(asc_set_ffts_base_addr, set_ffts_base_addr)
#endif
