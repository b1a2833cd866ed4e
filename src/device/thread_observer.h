#pragma once

// How a block of SIMT threads is watched. Its code is cut into steps, which are loops over threads, and the
// compiler's plugin gives each an outline of its regular accesses, and checked copies that log the others.

#include <span>

#include "belay/device/instruction.h"
#include "belay/support/function_ref.h"
#include "device/thread_outline.h"

namespace belay::simt {

enum class SiteKind : uint64_t {
  Once,    // A thread logs it at its rank, or logs 0 if it goes another way.
  InLoop,  // Threads append entries or runs to the log, and call flush.
};

// A load, store or atomic of a checked step. The plugin writes it as plain words.
struct Site {
  static constexpr uint64_t kDynamicArray = ~uint64_t{0}, kNotInClosure = ~uint64_t{0};

  uint64_t access;  // An Access. Update is a store of something computed from what was there.
  uint64_t bytes;
  uint64_t array_bytes;  // The size of the `__ubuf__` array that it indexes, or 0.
  uint64_t base_place;   // The offset in the closure of the pointer from which its address is computed.
  uint64_t kind;         // A SiteKind.
  uint64_t store_ahead;  // If not 0, it is a load, and the site so many further on stores to the same bytes.
  uint64_t log;          // The offset in the block's frame of kMostThreads entries.
  uint64_t is_regular;   // The step's outline covers it.
  uint64_t is_gated;     // Threads may yet skip it, so its log has a byte for each: 1 if it did not.

  bool is_logged() const { return store_ahead == 0; }
};

// An entry of a log is an address, with the thread's rank above it.
constexpr int kRankShift = 48;
constexpr uint64_t kAddressMask = (uint64_t{1} << kRankShift) - 1;
constexpr uint64_t kRefused = uint64_t{1} << 63;  // Marks an access that was out of bounds, and not made.

// The log of a site whose address walks through a thread's own loop. A run is rounds at equal steps.
struct RunLog {
  static constexpr uint32_t kCapacity = kMostThreads / 4;

  uint64_t firsts[kCapacity];  // Entries.
  uint64_t lasts[kCapacity];   // Addresses.
  int64_t steps[kCapacity];
};

// An access at `address` is in bounds if `address - begin < span`.
struct Limits {
  uint64_t begin, span;
};

// Fills in the sample's terms for one thread.
using Probe = FunctionRef<void(Dim3 thread, Sample& sample)>;

class ThreadObserver {
 public:
  // Code that synchronises by hand, with fences, locks or flags, hides what is ordered.
  virtual void on_start(Core& core, std::span<const Site> sites, std::byte* frame, const void* closure,
                        bool synchronises_by_hand) = 0;
  // Takes note of the regular accesses that the threads are about to make. Returns false, having done
  // nothing, unless it can tell them all and they are in bounds.
  virtual bool admit(const Outline& outline, const Box& threads, Probe probe) = 0;
  // The threads have logged their accesses at these sites, but for the regular ones if those were admitted.
  virtual void read_logs(std::span<const Site> sites, const Box& threads, bool were_admitted) = 0;
  virtual void on_step_end() = 0;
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
void belay_simt_flush(ThreadObserver& observer, uint64_t site, uint64_t entries);
void belay_simt_flush_runs(ThreadObserver& observer, uint64_t site, uint64_t runs);
void belay_simt_refuse(ThreadObserver& observer, uint64_t site, uint64_t entry);
void belay_simt_place(ThreadObserver& observer, uint64_t site);
}

}  // namespace belay::simt
