#pragma once

#include <cstdint>

namespace belay::simt {

// What the entries of a site's log add up to.
struct LogSpan {
  uint64_t lowest, highest;  // Addresses. The first is above the second if all entries are 0.
  bool has_refusal;
};
LogSpan span_of(const uint64_t* entries, uint32_t count);

// Elements of 2^shift bytes from `begin` on, with a bit for each.
struct Marks {
  uint64_t begin;
  int shift;
  uint64_t* words;
};
// Marks the elements at which the entries lie. Returns false if one was marked already, or lies askew.
bool mark_once(const uint64_t* entries, uint32_t count, Marks marks);

}  // namespace belay::simt
