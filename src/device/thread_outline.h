#pragma once

// Most accesses of a step are regular: the address is linear in the thread's index and in the rounds of the
// thread's own loops, and so are both sides of each comparison that leads there. A few samples then tell all
// that many threads will touch, before they run. The plugin writes these structures as plain words.

#include "belay/device/thread_block.h"

namespace belay::simt {

// Of a thread's own loops, within one step.
constexpr int kDeepestLoop = 2;

// What a probe is given, and then what it computes.
struct Sample {
  uint64_t rounds[kDeepestLoop];  // Counted from 0, outermost loop first.

  int64_t* terms() { return reinterpret_cast<int64_t*>(this + 1); }
};

// Holds where a term is not negative.
struct Condition {
  uint64_t term;
  uint64_t loop;  // If not 0, it decides whether the loop of that depth has another round.
};

struct RegularSite {
  uint64_t site;
  uint64_t base, address;  // Terms.
  uint64_t copies;         // It stands for this many sites of an unrolled loop,
  int64_t copy_stride;     // so many bytes apart.
};

// Straight code that holds regular sites, and what leads to it.
struct RegularBlock {
  uint64_t depth;  // Of the loops around it.
  uint64_t first_condition, condition_count;
  uint64_t first_site, site_count;
};

struct Outline {
  const RegularBlock* blocks;
  uint64_t block_count;
  const RegularSite* sites;
  const Condition* conditions;
  uint64_t term_count;
  uint64_t depth;       // Of the deepest block.
  uint64_t spans_rows;  // The terms are linear in threadIdx.y and z too.
};

// Threads with consecutive ranks: part of a row, whole rows of one plane, or whole planes.
struct Box {
  Dim3 first, size;
  uint32_t first_rank;

  uint32_t end_rank() const { return first_rank + size.x * size.y * size.z; }
};

}  // namespace belay::simt
