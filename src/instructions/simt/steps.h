#pragma once

// A SIMT function as the compiler's plugin hands it to the library: cut into steps, each of which is a plain
// loop over threads. A step takes threads from one stop to their next. Every field is 64 bits wide, which
// leaves the plugin no layout to get wrong.

#include "belay/instructions/simt/threads.h"
#include "device/thread_observer.h"

namespace belay::simt {

// A frame holds what a block's threads keep from step to step, an array for each value. It starts with a
// byte for each thread, the number of the stop that it stands at, and a float for each, for batched
// functions.
constexpr uint8_t kFinished = 255;
constexpr uint64_t kFrameAlignment = 64;

// The padding keeps the arrays from competing for one set of the cache.
constexpr uint64_t frame_array_bytes(uint64_t element_bytes) {
  return element_bytes * kMostThreads + kFrameAlignment;
}
constexpr uint64_t kBatchOffset = frame_array_bytes(1);
constexpr uint64_t kFrameHeaderBytes = kBatchOffset + frame_array_bytes(sizeof(float));

// Runs the threads from `first_x` to `end_x` of the row whose first thread has rank `row`. The context of a
// checked copy is the ThreadObserver, and that of a probe a Sample.
using Step = void (*)(std::byte* frame, const void* closure, void* context, uint64_t first_x, uint64_t end_x,
                      uint64_t y, uint64_t z, uint64_t row);

// An array in the frame, such as a loop's counter, that must be equal for the threads of one call to a step.
struct Key {
  uint64_t offset;
  uint64_t bytes;  // Of one element.
};

struct CompiledStop {
  uint64_t wait;      // A Wait.
  uint64_t function;  // For Wait::Function, which.
  Combine combine;
  Step plain;
  Step
      checked;  // Checks and logs every access. Given no threads, it tells where in the source its sites are.
  Step partly_checked;     // The same for the accesses that are not regular.
  Step probe;              // Computes the outline's terms for the first thread.
  const Outline* outline;  // Null if no access is regular.
  const Key* keys;
  uint64_t key_count;
  uint64_t first_site, site_count;
};

// Kernels keep their programs, so this must change with anything that the plugin and the library both know.
constexpr uint64_t kProgramVersion = 1;

struct Program {
  uint64_t version;
  ThreadFunction as_written;  // For debuggers, if the kernel is not optimised. Otherwise null.
  Step set_up;                // Stores in the frame what all threads share.
  const CompiledStop* stops;  // In the order in which a thread reaches them. The first is its start.
  uint64_t stop_count;
  const Site* sites;
  uint64_t site_count;
  uint64_t frame_bytes;
  uint64_t synchronises_by_hand;
};

extern "C" {
// What the plugin puts in the place of belay_simt_run_threads.
void belay_simt_run_program(const Call& call, const Dim3& shape, const Program& program, const void* closure,
                            size_t closure_bytes);

// The same for a kernel whose scalar code watches volatile memory, and calls the second before it looks. If
// the threads come to wait for that code, the first returns while they are still running, as on the card.
void belay_simt_start_program(const Call& call, const Dim3& shape, const Program& program,
                              const void* closure, size_t closure_bytes);
void belay_simt_give_turn();
}

}  // namespace belay::simt
