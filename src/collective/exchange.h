#pragma once

#include "collective/group.h"

namespace belay {

// One step of a collective with one peer: what the peer is offered, and how many bytes it must offer.
struct Trade {
  int peer;  // In the group.
  uint64_t tag;
  Label label;
  Bytes offer;
  uint64_t expected_bytes;
};

// Makes the trades together, and calls `use` with what each peer offered, in the same order. Returns when no
// peer needs this rank's offers any more. If a peer's label or size is not as expected, `use` is not called
// and an Error names both sides.
void exchange(Group& group, std::span<const Trade> trades, FunctionRef<void(std::span<const Bytes>)> use);

}  // namespace belay
