#include "check/threads/log_span.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "check/threads/lattice.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "check/threads/log_span_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace belay::simt::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

size_t compress_log(Entries entries, uint64_t* room) {
  const hn::ScalableTag<uint64_t> tag;
  size_t length = 0, done = 0;
  for (; done + hn::Lanes(tag) <= entries.size(); done += hn::Lanes(tag)) {
    const auto some = hn::LoadU(tag, &entries[done]);
    length += hn::CompressStore(some, hn::Ne(some, hn::Zero(tag)), tag, room + length);
  }
  for (const uint64_t entry : entries.subspan(done)) {
    room[length] = entry;
    length += entry != 0;
  }
  return length;
}

// The compiler vectorises the loops from here on, for each target.

bool find_refusal(Entries entries) {
  uint64_t all = 0;
  for (const uint64_t entry : entries) all |= entry;
  return (all & kRefused) != 0;
}

LogSpan scan_entries(Entries entries, int64_t bytes) {
  const auto address = [&](size_t index) { return static_cast<int64_t>(entries[index] & kAddressMask); };
  int64_t lowest = address(0), highest = lowest, least_step = bytes;
  uint64_t all = entries[0];
#pragma clang loop interleave_count(1)
  for (size_t index = 1; index < entries.size(); ++index) {
    lowest = std::min(lowest, address(index));
    highest = std::max(highest, address(index));
    least_step = std::min(least_step, address(index) - address(index - 1));
    all |= entries[index];
  }
  return {.hull = {address_in(lowest), address_in(highest) + bytes},
          .ascends = least_step == bytes,
          .has_refusal = (all & kRefused) != 0};
}

LogSpan scan_runs(const RunLog& runs, size_t count, int64_t bytes) {
  const auto begin = [&](size_t index) -> int64_t {
    return std::min(runs.firsts[index] & kAddressMask, runs.lasts[index]);
  };
  const auto end = [&](size_t index) -> int64_t {
    return std::max(runs.firsts[index] & kAddressMask, runs.lasts[index]) + bytes;
  };
  int64_t lowest = begin(0), highest = end(0), least_gap = 0, widest_gap = std::abs(runs.steps[0]) - bytes;
#pragma clang loop interleave_count(1)
  for (size_t index = 1; index < count; ++index) {
    lowest = std::min(lowest, begin(index));
    highest = std::max(highest, end(index));
    const int64_t gap = begin(index) - end(index - 1);
    least_gap = std::min(least_gap, gap);
    widest_gap = std::max(widest_gap, std::max(std::max(gap, begin(index - 1) - end(index)),
                                               std::abs(runs.steps[index]) - bytes));
  }
  return {{address_in(lowest), address_in(highest)}, least_gap == 0, widest_gap <= 0};
}

bool mark_and_count(Entries entries, uint64_t begin, int shift, std::span<uint32_t> marks) {
  constexpr size_t kBatch = 256, kWordsCountedPerEntry = 16;
  const auto element_of = [=](uint64_t entry) { return static_cast<uint32_t>(entry - begin) >> shift; };
  uint32_t offsets = 0;
  for (size_t done = 0; done < entries.size(); done += kBatch) {
    const size_t count = std::min(kBatch, entries.size() - done);
    uint32_t words[kBatch], bits[kBatch];
    for (size_t index = 0; index < count; ++index) {
      const uint64_t entry = entries[done + index];
      offsets |= entry - begin;
      words[index] = element_of(entry) / 32;
      bits[index] = 1U << element_of(entry) % 32;
    }
#pragma unroll 4
    for (size_t index = 0; index < count; ++index) marks[words[index]] |= bits[index];
  }
  uint32_t marked = 0;
  if (marks.size() < kWordsCountedPerEntry * entries.size()) {
    for (uint32_t& word : marks) marked += std::popcount(std::exchange(word, 0));
  } else {
    for (const uint64_t entry : entries)
      marked += std::popcount(std::exchange(marks[element_of(entry) / 32], 0));
  }
  return marked == entries.size() && offsets % (1U << shift) == 0;
}

}  // namespace belay::simt::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay::simt {

HWY_EXPORT(compress_log);
HWY_EXPORT(find_refusal);
HWY_EXPORT(scan_entries);
HWY_EXPORT(scan_runs);
HWY_EXPORT(mark_and_count);

size_t copy_filled(Entries entries, uint64_t* room) {
  return HWY_DYNAMIC_DISPATCH(compress_log)(entries, room);
}

bool has_refusal(Entries entries) { return HWY_DYNAMIC_DISPATCH(find_refusal)(entries); }

LogSpan span_of(Entries entries, int64_t bytes) { return HWY_DYNAMIC_DISPATCH(scan_entries)(entries, bytes); }

LogSpan span_of(const RunLog& runs, size_t count, int64_t bytes) {
  return HWY_DYNAMIC_DISPATCH(scan_runs)(runs, count, bytes);
}

bool are_distinct(Entries entries, uint64_t begin, int shift, std::span<uint32_t> marks) {
  return HWY_DYNAMIC_DISPATCH(mark_and_count)(entries, begin, shift, marks);
}

}  // namespace belay::simt
#endif
