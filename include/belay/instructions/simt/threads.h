#pragma once

// A core's block of SIMT threads. They run one after another as a plain inlined loop, until one has to wait
// for another. Only then do those that have not started get fibers.

#include <initializer_list>

#include "belay/device/call.h"
#include "belay/device/this_core.h"
#include "belay/support/function_ref.h"

namespace belay::simt {

constexpr uint32_t kWarpSize = 32;
constexpr uint32_t kMostThreads = 2048;

extern __thread Dim3 threadIdx;
extern __thread Dim3 blockDim;

inline uint32_t thread_count() { return blockDim.x * blockDim.y * blockDim.z; }
inline uint32_t thread_rank() { return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z); }
inline uint32_t lane() { return thread_rank() % kWarpSize; }

class Team;

// Lives while the threads run.
struct ThreadBlock {
  // `arguments` are the pointers that the threads are given, from which observers learn what they touch.
  // Ends the launch if the card could not run so many threads.
  ThreadBlock(const Call& call, Dim3 shape, FunctionRef<void()> body,
              std::initializer_list<const volatile void*> arguments);
  ThreadBlock(const ThreadBlock&) = delete;
  ThreadBlock& operator=(const ThreadBlock&) = delete;

  // Runs the threads that have not finished.
  void finish();

  Call call;
  FunctionRef<void()> body;
  Team* team = nullptr;  // Null until a thread waits.
};

// The block whose threads the calling core is running, or null.
extern __thread ThreadBlock* running_block;

template <class Body>
BELAY_API void run_threads(const Call& call, Dim3 shape, const Body& body,
                           std::initializer_list<const volatile void*> arguments = {}) {
  ThreadBlock block(call, shape, body, arguments);
  for (uint32_t z = 0; z < shape.z; ++z) {
    for (uint32_t y = 0; y < shape.y; ++y) {
      threadIdx = {0, y, z};
      for (uint32_t x = 0; x < shape.x; ++x) {
        threadIdx.x = x;
        body();
        if (block.team != nullptr) return block.finish();
      }
    }
  }
  block.finish();
}

template <class T>
const volatile void* pointer_in(const T& argument) {
  if constexpr (std::is_convertible_v<T, const volatile void*>) {
    return argument;
  } else {
    return nullptr;
  }
}

// The shape that a SIMT kernel was launched with.
Dim3 launched_threads(const Call& call);

// A place in the user's source. Unlike an address it survives the compiler's copying of code, so it tells
// which of a warp's threads have reached the same operation.
struct Place {
  constexpr Place(uint32_t line = __builtin_LINE(), uint32_t column = __builtin_COLUMN())
      : order(line << 12 | column) {}

  uint32_t order;
};

// What the threads of a warp that met at one place brought. Valid until the calling thread next waits.
struct Meeting {
  uint32_t present;  // A bit for each lane.
  uint32_t nonzero;
  uint64_t values[kWarpSize];  // Poison for those absent.
};
Meeting& meet_warp(uint64_t value, Place place);

// Waits for the other unfinished threads of the caller's aligned group of `size`, a multiple of the warp
// size, and returns the group's values.
const uint64_t* meet_group(const Call& call, uint32_t size, uint64_t value = 0);

// The calling thread, or core, may be watching `address` for another's write. If it goes on, others get a
// turn.
void poll(const volatile void* address);

}  // namespace belay::simt
