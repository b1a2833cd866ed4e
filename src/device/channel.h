#pragma once

#include <string>

#include "belay/device/call.h"
#include "belay/device/chip.h"

namespace belay {

// A counting semaphore between two pipes of one core, on which flags, queues and mutexes are built. It must
// stay in place until the core returns: keep it in the core's state.
class Channel {
 public:
  // Each takes effect when its pipe gets to it.
  void signal(const Call& call, Pipe pipe);
  // `what` completes "the core waits for", should no signal ever come.
  void wait(const Call& call, Pipe pipe, const char* what);

  // Signals issued less waits issued.
  int64_t balance() const { return static_cast<int32_t>(signals_issued_ - waits_issued_); }

 private:
  uint32_t id(Core& core);

  uint32_t id_ = 0;
  uint32_t signals_issued_ = 0;
  uint32_t waits_issued_ = 0;
  uint32_t signals_done_ = 0;
};

}  // namespace belay
