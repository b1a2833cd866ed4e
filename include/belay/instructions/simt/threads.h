#pragma once

// A core's block of SIMT threads. The compiler's plugin turns their function into loops over threads, as
// steps.h describes. Where it cannot, each thread runs the function as it is written, on a fiber.

#include "belay/device/call.h"
#include "belay/device/run_copy.h"
#include "belay/device/this_core.h"
#include "belay/device/thread_block.h"

namespace belay::simt {

extern __thread Dim3 threadIdx;
extern __thread Dim3 blockDim;

inline uint32_t thread_count() { return blockDim.x * blockDim.y * blockDim.z; }
inline uint32_t thread_rank() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }
inline uint32_t lane() { return thread_rank() % kWarpSize; }

// What threads hand each other when they meet, by rank.
struct Exchange {
  uint64_t brought[kMostThreads];
  uint64_t met[kMostThreads];         // What was brought to the latest meeting. Poison for absent lanes.
  uint32_t group_size[kMostThreads];  // Of the group that the thread waits for.
};
// That of the block which the calling core is running, or null.
extern __thread Exchange* exchange;

// Whom a thread waits for at a stop.
enum class Wait : uint32_t {
  None,      // It only lets the others catch up.
  Warp,      // The lanes of its warp that may still come to this stop.
  Group,     // The unfinished threads of its aligned group.
  Block,     // All unfinished threads.
  Poll,      // Whoever writes the memory that it watches.
  Function,  // The library, to compute one of kBatchedFunctions.
};

// Turns the values of a warp's lanes, of which `present` has a bit for each, into one: the first.
using Combine = void (*)(uint64_t* values, uint32_t present);

// A place in the user's source. It tells threads on fibers which of them have reached the same operation.
struct Place {
  constexpr Place(uint32_t line = __builtin_LINE(), uint32_t column = __builtin_COLUMN())
      : order(line << 12 | column) {}

  uint32_t order;
};

using ThreadFunction = void (*)(const void* closure);

// The plugin knows these by name, and replaces them.
extern "C" {
// Ends the launch if the card could not run so many threads.
void belay_simt_run_threads(const Call& call, const Dim3& shape, ThreadFunction thread, const void* closure,
                            size_t closure_bytes);
void belay_simt_wait(Wait wait, uint32_t place, Combine combine);
// The calling thread, or core, may be watching `address` for another's write. If it goes on, others get a
// turn. The second goes with a volatile or atomic read, and is left out of steps, which find those
// themselves.
void belay_simt_poll(const volatile void* address);
void belay_simt_poll_as_written(const volatile void* address);
}

template <class Body>
BELAY_API void run_threads(const Call& call, Dim3 shape, const void* body) {
  belay_simt_run_threads(call, shape, &run_copy<Body>, body, sizeof(Body));
}

// The shape that a SIMT kernel was launched with.
Dim3 launched_threads(const Call& call);

// These return what the warp or the group brought, which is valid until the calling thread next waits.
template <Combine combine = nullptr>
const uint64_t* meet_warp(uint64_t value, Place place) {
  exchange->brought[thread_rank()] = value;
  belay_simt_wait(Wait::Warp, place.order, combine);
  return exchange->met + (thread_rank() & -kWarpSize);
}
// `size` is a multiple of the warp size.
inline const uint64_t* meet_group(uint32_t size, uint64_t value = 0) {
  exchange->brought[thread_rank()] = value;
  exchange->group_size[thread_rank()] = size;
  belay_simt_wait(Wait::Group, 0, nullptr);
  return exchange->met + (thread_rank() & -size);
}

}  // namespace belay::simt
