#pragma once

#include "belay/device/region.h"

namespace belay {

// Part of a local memory, as the card addresses it.
struct Slice {
  uint32_t offset = 0;
  uint32_t bytes = 0;
};

// Hands out a slice of local memory piece by piece.
struct Pool {
  Slice whole;
  uint32_t used = 0;
};

// Takes whole blocks for a `kind` of buffer, such as "TQue", from the pool or, if that is null, from the
// calling core's `space`. Ends the launch if they do not fit.
Slice reserve_local(const Call& call, Space space, Pool* pool, uint64_t bytes, const char* kind);
// Gives back all that was reserved, static arrays aside.
void release_local(const Call& call);
// All of `space` that static arrays leave, and all of that which is not reserved.
Slice dynamic_local(const Call& call, Space space);
Slice unreserved_local(const Call& call, Space space);

// The place of an array declared `__ubuf__`, `__cbuf__` and so on: the same for one `key` in one core.
std::byte* reserve_static(const Call& call, Space space, const void* key, uint64_t bytes);
// The place of an `extern __ubuf__` array.
std::byte* dynamic_ub(const Call& call);

}  // namespace belay
