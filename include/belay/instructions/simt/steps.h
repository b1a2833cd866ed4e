#pragma once

// A SIMT function as the compiler's plugin hands it to the library: cut into steps, each of which is a plain
// loop over threads. A step takes threads from one stop to their next. Every field is 64 bits wide, which
// leaves the plugin no layout to get wrong.

#include "belay/device/instruction.h"
#include "belay/instructions/simt/threads.h"

namespace belay::simt {

class AccessChecker;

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

// Runs the threads from `first_x` to `end_x` of the row whose first thread has rank `row`. Given no threads,
// a checked step tells the checker where in the source its sites are.
using Step = void (*)(std::byte* frame, const void* closure, AccessChecker* checker, uint64_t first_x,
                      uint64_t end_x, uint64_t y, uint64_t z, uint64_t row);

// An array in the frame, such as a loop's counter, that must be equal for the threads of one call to a step.
struct Key {
  uint64_t offset;
  uint64_t bytes;  // Of one element.
};

enum class SiteKind : uint64_t {
  Row,     // Every thread makes the access, at equal distances. The step has it checked for all before it
           // starts.
  Once,    // A thread logs it at its rank, or logs 0 if it goes another way.
  InLoop,  // Threads append to the log, and call flush.
};

// A load, store or atomic of a checked step.
struct Site {
  static constexpr uint64_t kDynamicArray = ~uint64_t{0};

  uint64_t access;  // An Access. Update is a store of something computed from what was there.
  uint64_t bytes;
  uint64_t array_bytes;  // The size of the `__ubuf__` array that it indexes, or 0.
  uint64_t kind;         // A SiteKind.
  uint64_t log;          // The offset in the frame of kMostThreads entries.
};

// An entry of a log is an address, with the thread's rank above it.
constexpr int kRankShift = 48;
constexpr uint64_t kAddressMask = (uint64_t{1} << kRankShift) - 1;
constexpr uint64_t kRefused = uint64_t{1} << 63;  // Marks an access that was out of bounds, and not made.

struct CompiledStop {
  uint64_t wait;      // A Wait.
  uint64_t function;  // For Wait::Function, which.
  Combine combine;
  Step plain, checked;
  const Key* keys;
  uint64_t key_count;
  uint64_t first_site, site_count;
};

struct Program {
  ThreadFunction as_written;  // For debuggers, if the kernel is not optimised. Otherwise null.
  Step set_up;                // Stores in the frame what all threads share.
  const CompiledStop* stops;  // In the order in which a thread reaches them. The first is its start.
  uint64_t stop_count;
  const Site* sites;
  uint64_t site_count;
  uint64_t frame_bytes;
  uint64_t synchronises_by_hand;  // With fences, locks or flags, which hide what is ordered.
};

// An access at `address` is in bounds if `address - begin < span`.
struct Limits {
  uint64_t begin, span;
};

constexpr uint64_t kOneByOne = uint64_t{1} << 63;

extern "C" {
// What the plugin puts in the place of belay_simt_run_threads.
void belay_simt_run_program(const Call& call, const Dim3& shape, const Program& program, const void* closure,
                            size_t closure_bytes);

// The same for a kernel whose scalar code watches volatile memory, and calls the second before it looks. If
// the threads come to wait for that code, the first returns while they are still running, as on the card.
void belay_simt_start_program(const Call& call, const Dim3& shape, const Program& program,
                              const void* closure, size_t closure_bytes);
void belay_simt_give_turn();

// What checked steps call. `base` is the pointer from which the site's address is computed.
Limits belay_simt_limits(AccessChecker& checker, uint64_t site, std::byte* base);
// Takes the addresses of the call's first, second and last threads. Returns what to add to each address,
// which leads an access that must not be made into its log, or else kOneByOne: the step must then return at
// once.
uint64_t belay_simt_check_row(AccessChecker& checker, uint64_t site, std::byte* base, std::byte* first,
                              std::byte* second, std::byte* last);
void belay_simt_flush(AccessChecker& checker, uint64_t site, uint64_t entries);
void belay_simt_place(AccessChecker& checker, uint64_t site);
}

}  // namespace belay::simt
