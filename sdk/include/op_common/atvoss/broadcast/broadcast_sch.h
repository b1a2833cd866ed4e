// Runs a graph whose inputs broadcast to its outputs.
#pragma once

#include "op_common/atvoss/broadcast/broadcast_base_struct.h"
#include "op_common/atvoss/util/scheduler.h"

namespace Ops::Base {

template <uint64_t schMode, class Dag>
class BroadcastSch : public belay::dag::Scheduler<Dag> {
 public:
  explicit BroadcastSch(GM_ADDR tiling)
      : tiling_(*reinterpret_cast<const belay::dag::BroadcastTiling*>(tiling)) {
    this->set_scalars(tiling_.scalars);
  }

  // The inputs, then the outputs.
  template <class... Address>
  void Process(Address... addresses) {
    this->attach(GetTPipePtr(), 0, addresses...);
    this->map(tiling_.space);
  }

 private:
  const belay::dag::BroadcastTiling& tiling_;
};

}  // namespace Ops::Base
