#pragma once

// How a block of SIMT threads is watched. Its code is cut into steps, which are loops over threads, and the
// compiler's plugin gives each a checked copy that tells the observer of its accesses.

#include <span>

#include "belay/device/instruction.h"
#include "belay/device/thread_block.h"
#include "belay/support/function_ref.h"

namespace belay::simt {

enum class SiteKind : uint64_t {
  Row,     // Every thread makes the access, at equal distances. It is checked for all before the step starts.
  Once,    // A thread logs it at its rank, or logs 0 if it goes another way.
  InLoop,  // Threads append to the log, and call flush.
};

// A load, store or atomic of a checked step. The plugin writes it as plain words.
struct Site {
  static constexpr uint64_t kDynamicArray = ~uint64_t{0};

  uint64_t access;  // An Access. Update is a store of something computed from what was there.
  uint64_t bytes;
  uint64_t array_bytes;  // The size of the `__ubuf__` array that it indexes, or 0.
  uint64_t kind;         // A SiteKind.
  uint64_t log;          // The offset in the block's frame of kMostThreads entries.
};

// An entry of a log is an address, with the thread's rank above it.
constexpr int kRankShift = 48;
constexpr uint64_t kAddressMask = (uint64_t{1} << kRankShift) - 1;
constexpr uint64_t kRefused = uint64_t{1} << 63;  // Marks an access that was out of bounds, and not made.

// An access at `address` is in bounds if `address - begin < span`.
struct Limits {
  uint64_t begin, span;
};

constexpr uint64_t kOneByOne = uint64_t{1} << 63;

class ThreadObserver {
 public:
  // Code that synchronises by hand, with fences, locks or flags, hides what is ordered.
  virtual void on_start(Core& core, std::span<const Site> sites, std::byte* frame,
                        bool synchronises_by_hand) = 0;
  // Calls `step`, which is for `count` threads of one row. False if it returned without running them, and
  // must be called for one at a time.
  virtual bool watch_row(uint32_t first_rank, uint32_t count, FunctionRef<void()> step) = 0;
  // The threads with ranks in [first, end) have been through the step that has these sites.
  virtual void on_step_end(std::span<const Site> sites, uint32_t first, uint32_t end) = 0;
  virtual void on_barrier() = 0;
  virtual void on_finish() = 0;

  // An address in the user's code.
  virtual const void* place_of(uint64_t site) const = 0;

 protected:
  ~ThreadObserver() = default;
};

// What checked steps call. `base` is the pointer from which the site's address is computed.
extern "C" {
Limits belay_simt_limits(ThreadObserver& observer, uint64_t site, std::byte* base);
// Takes the addresses of the call's first, second and last threads. Returns what to add to each address,
// which leads an access that must not be made into its log, or else kOneByOne: the step must then return at
// once.
uint64_t belay_simt_check_row(ThreadObserver& observer, uint64_t site, std::byte* base, std::byte* first,
                              std::byte* second, std::byte* last);
void belay_simt_flush(ThreadObserver& observer, uint64_t site, uint64_t entries);
void belay_simt_place(ThreadObserver& observer, uint64_t site);
}

}  // namespace belay::simt
