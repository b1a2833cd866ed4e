// Synchronisation between cores, and between kernels.
#pragma once

#include "basic_api/tensor.h"

namespace AscendC {

// The flags that the vendor's SyncAll uses, which programs steer clear of or imitate.
constexpr uint16_t SYNC_AIC_FLAG = 11;
constexpr uint16_t SYNC_AIV_FLAG = 12;
constexpr uint16_t SYNC_AIC_AIV_FLAG = 13;
constexpr uint16_t SYNC_AIV_ONLY_ALL = 14;

template <uint8_t modeId, pipe_t pipe>
BELAY_API void CrossCoreSetFlag(uint16_t flagId) {
  static_assert(modeId <= 2 || (modeId == 4 && __NPU_ARCH__ == 3510),
                "CrossCoreSetFlag: this chip lacks the mode");
  belay::cross_core_set("CrossCoreSetFlag", belay::CrossCoreMode{modeId}, belay::pipe_of(pipe), flagId);
}

template <uint8_t modeId = 0, pipe_t pipe = PIPE_S>
BELAY_API void CrossCoreWaitFlag(uint16_t flagId) {
  belay::cross_core_wait("CrossCoreWaitFlag", belay::CrossCoreMode{modeId}, belay::pipe_of(pipe), flagId);
}

template <pipe_t pipe>
BELAY_API void NotifyEvent(uint16_t flagId) {
  belay::cross_core_set("NotifyEvent", belay::CrossCoreMode::WholeBlock, belay::pipe_of(pipe), flagId);
}

template <pipe_t pipe = PIPE_S>
BELAY_API void WaitEvent(uint16_t flagId) {
  belay::cross_core_wait("WaitEvent", belay::CrossCoreMode::WholeBlock, belay::pipe_of(pipe), flagId);
}

struct SyncAllConfig {
  pipe_t triggerPipe;
  pipe_t waitPipe;
};
inline constexpr SyncAllConfig DEFAULT_SYNC_ALL_CONFIG = {PIPE_ALL, PIPE_ALL};

template <bool isAIVOnly = true, const SyncAllConfig& config = DEFAULT_SYNC_ALL_CONFIG>
BELAY_API void SyncAll() {
  belay::sync_all("SyncAll", !isAIVOnly, 0, belay::pipe_of(config.triggerPipe),
                  belay::pipe_of(config.waitPipe));
}

// The card polls flags in the workspaces. Here the cores meet directly, and leave both untouched.
template <bool isAIVOnly = true>
BELAY_API void SyncAll(const GlobalTensor<int32_t>&, const LocalTensor<int32_t>&, int32_t usedCores = 0) {
  belay::sync_all("SyncAll", false, usedCores);
}

inline void SetSyncBaseAddr(uint64_t address) { set_ffts_base_addr(address); }

// These let neighbouring kernels overlap. Here a kernel always starts after the one before has ended.
template <pipe_t AIV_PIPE = PIPE_MTE3, pipe_t AIC_PIPE = PIPE_FIX, bool FORCE = false>
inline void SetNextTaskStart() {}
template <bool FORCE = false>
inline void WaitPreTaskEnd() {}

}  // namespace AscendC
