// Ordering vector cores through a workspace in global memory.
#pragma once

#include "basic_api/tensor.h"
#include "belay/instructions/handoff.h"

namespace AscendC {

template <bool isAIVOnly = true>
BELAY_API void IBSet(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>&, int32_t blockIdx, int32_t eventID) {
  belay::give_handoff("IBSet", gmWorkspace.GetPhyAddr(), blockIdx, eventID);
}

template <bool isAIVOnly = true>
BELAY_API void IBWait(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>&, int32_t blockIdx, int32_t eventID) {
  belay::take_handoff("IBWait", gmWorkspace.GetPhyAddr(), blockIdx, eventID);
}

// The card clears the workspace, and then all cores meet.
BELAY_API void InitDetermineComputeWorkspace(const GlobalTensor<int32_t>&, const LocalTensor<int32_t>&) {
  belay::sync_all("InitDetermineComputeWorkspace", false);
}

BELAY_API void WaitPreBlock(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>&) {
  belay::wait_for_turn("WaitPreBlock", gmWorkspace.GetPhyAddr());
}

BELAY_API void NotifyNextBlock(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>&) {
  belay::pass_turn("NotifyNextBlock", gmWorkspace.GetPhyAddr());
}

}  // namespace AscendC
