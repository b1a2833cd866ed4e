// Ordering vector cores through a workspace in global memory.
#pragma once

#include "basic_api/tensor.h"
#include "belay/instructions/handoff.h"

namespace AscendC {

template <bool isAIVOnly = true>
BELAY_API void IBSet(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>&, int32_t blockIdx,
                     int32_t eventID) {
  belay::give_handoff("IBSet", gmWorkspace.GetPhyAddr(), blockIdx, eventID);
}

template <bool isAIVOnly = true>
BELAY_API void IBWait(const GlobalTensor<int32_t>& gmWorkspace, const LocalTensor<int32_t>&, int32_t blockIdx,
                      int32_t eventID) {
  belay::take_handoff("IBWait", gmWorkspace.GetPhyAddr(), blockIdx, eventID);
}

enum class PipeMode : uint8_t { SCALAR_MODE, MTE3_MODE, MAX };

template <PipeMode mode>
class GroupBarrier {
  static_assert(mode == PipeMode::MTE3_MODE, "A GroupBarrier takes only PipeMode::MTE3_MODE");

 public:
  GroupBarrier(GM_ADDR workspace, uint32_t arriveSize, uint32_t waitSize)
      : groups_{workspace, arriveSize, waitSize} {}

  BELAY_API void Arrive(uint32_t arriveIndex) { belay::arrive("GroupBarrier::Arrive", groups_, arriveIndex); }
  BELAY_API void Wait(uint32_t waitIndex) { belay::await_arrivals("GroupBarrier::Wait", groups_, waitIndex); }
  // Guess: one message of 512 bytes for each member of the larger group.
  uint64_t GetWorkspaceLen() const { return uint64_t{512} * max(groups_.arriving, groups_.waiting); }

 private:
  belay::CoreGroups groups_;
};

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
