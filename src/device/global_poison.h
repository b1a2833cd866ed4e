#pragma once

#include <cstdint>

namespace belay {

// What each aligned word of fresh global memory holds: NaN as half, bfloat16, float and double. The host,
// raw pointers and other processes write that memory unseen, so only a pattern that no program would store
// can tell which of it is still unwritten.
constexpr uint64_t kGlobalPoison = 0xfff1'ffc9'ffe5'ffd3;

}  // namespace belay
