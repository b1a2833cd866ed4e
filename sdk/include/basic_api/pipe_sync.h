// Synchronisation between the pipes of one core.
#pragma once

#include "cce/language.h"

namespace belay {

constexpr uint8_t event_code(Pipe from, Pipe to) { return static_cast<int>(from) * 8 + static_cast<int>(to); }

}  // namespace belay

namespace AscendC {

#define BELAY_EVENT(from, to) from##_##to = belay::event_code(belay::Pipe::from, belay::Pipe::to)
#define BELAY_EVENTS(a, b) BELAY_EVENT(a, b), BELAY_EVENT(b, a)
enum class HardEvent : uint8_t {
  BELAY_EVENTS(S, V),
  BELAY_EVENTS(S, MTE2),
  BELAY_EVENTS(S, MTE3),
  BELAY_EVENTS(V, M),
  BELAY_EVENTS(V, MTE1),
  BELAY_EVENTS(V, MTE2),
  BELAY_EVENTS(V, MTE3),
  BELAY_EVENTS(V, FIX),
  BELAY_EVENTS(M, MTE1),
  BELAY_EVENTS(M, MTE2),
  BELAY_EVENTS(M, FIX),
  BELAY_EVENTS(MTE1, MTE2),
  BELAY_EVENTS(MTE1, MTE3),
  BELAY_EVENTS(MTE1, FIX),
  BELAY_EVENTS(MTE2, MTE3),
  BELAY_EVENTS(MTE2, FIX),
  BELAY_EVENTS(MTE3, FIX),
  BELAY_EVENT(M, S),
  BELAY_EVENT(FIX, S),
  BELAY_EVENT(V, V),
  BELAY_EVENT(FIX, FIX),
  MAX
};
#undef BELAY_EVENTS
#undef BELAY_EVENT

}  // namespace AscendC

namespace belay {

constexpr Pipe source_of(AscendC::HardEvent event) { return static_cast<Pipe>(static_cast<int>(event) / 8); }
constexpr Pipe destination_of(AscendC::HardEvent event) {
  return static_cast<Pipe>(static_cast<int>(event) % 8);
}

// Code that both kinds of core run may name a pipe that this kind lacks. That does nothing.
template <Pipe pipe>
constexpr bool kHasPipe =
    ::g_coreType == AscendC::AIC ? pipe != Pipe::V
                                 : pipe != Pipe::M && pipe != Pipe::MTE1 && pipe != Pipe::FIX;

}  // namespace belay

namespace AscendC {

using TEventID = int8_t;

template <HardEvent event>
BELAY_API void SetFlag(int32_t eventID) {
  constexpr belay::Pipe from = belay::source_of(event), to = belay::destination_of(event);
  if (belay::kHasPipe<from> && belay::kHasPipe<to>) belay::set_flag("SetFlag", from, to, eventID);
}

template <HardEvent event>
BELAY_API void WaitFlag(int32_t eventID) {
  constexpr belay::Pipe from = belay::source_of(event), to = belay::destination_of(event);
  if (belay::kHasPipe<from> && belay::kHasPipe<to>) belay::wait_flag("WaitFlag", from, to, eventID);
}

template <pipe_t src, pipe_t dst>
class TQueSync {
 public:
  BELAY_API void SetFlag(TEventID id) {
    belay::set_flag("SetFlag", belay::pipe_of(src), belay::pipe_of(dst), id);
  }
  BELAY_API void WaitFlag(TEventID id) {
    belay::wait_flag("WaitFlag", belay::pipe_of(src), belay::pipe_of(dst), id);
  }
};

template <pipe_t pipe>
BELAY_API void PipeBarrier() {
  belay::barrier("PipeBarrier", pipe);
}

enum class MemDsbT { ALL, DDR, UB, SEQ };

template <MemDsbT>
inline void DataSyncBarrier() {
  dsb(DSB_ALL);
}

#if __NPU_ARCH__ == 3510
using MutexID = uint8_t;

class Mutex {
 public:
  template <pipe_t pipe>
  BELAY_API static void Lock(MutexID id) {
    belay::lock_mutex("Mutex::Lock", belay::pipe_of(pipe), id);
  }
  template <pipe_t pipe>
  BELAY_API static void Unlock(MutexID id) {
    belay::unlock_mutex("Mutex::Unlock", belay::pipe_of(pipe), id);
  }
};

BELAY_API MutexID AllocMutexID() { return belay::take_mutex_id("AllocMutexID"); }
BELAY_API void ReleaseMutexID(MutexID id) { belay::release_mutex_id("ReleaseMutexID", id); }
#endif

}  // namespace AscendC
