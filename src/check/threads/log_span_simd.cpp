#include "check/threads/log_span.h"

#include <algorithm>
#include <bit>
#include <utility>

#include "device/thread_observer.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "check/threads/log_span_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace belay::simt::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

Entries without_empty(Entries entries, uint64_t* room) {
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
  return {room, length};
}

LogSpan scan_log(Entries entries, uint64_t* room) {
  const hn::ScalableTag<int64_t> tag;
  const auto* const words = reinterpret_cast<const int64_t*>(entries.data());
  const auto mask = hn::Set(tag, kAddressMask), first = hn::Set(tag, words[0]);
  auto lowest = hn::And(first, mask), highest = lowest, all = first, least_step = mask;
  for (size_t done = 1; done < entries.size(); done += hn::Lanes(tag)) {
    const size_t left = entries.size() - done;
    const auto some = hn::LoadNOr(first, tag, words + done, left), addresses = hn::And(some, mask);
    if (!hn::AllFalse(tag, hn::Eq(some, hn::Zero(tag))))
      return scan_log(without_empty(entries, room), nullptr);
    lowest = hn::Min(lowest, addresses);
    highest = hn::Max(highest, addresses);
    least_step =
        hn::Min(least_step, hn::Sub(addresses, hn::And(hn::LoadN(tag, words + done - 1, left), mask)));
    all = hn::Or(all, some);
  }
  return {entries, static_cast<uint64_t>(hn::ReduceMin(tag, lowest)),
          static_cast<uint64_t>(hn::ReduceMax(tag, highest)), hn::ReduceMin(tag, least_step),
          hn::ReduceMin(tag, all) < 0};
}

// The compiler vectorises the loops that can be, for each target.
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

HWY_EXPORT(scan_log);
HWY_EXPORT(mark_and_count);

LogSpan span_of(Entries entries, uint64_t* room) { return HWY_DYNAMIC_DISPATCH(scan_log)(entries, room); }

bool are_distinct(Entries entries, uint64_t begin, int shift, std::span<uint32_t> marks) {
  return HWY_DYNAMIC_DISPATCH(mark_and_count)(entries, begin, shift, marks);
}

}  // namespace belay::simt
#endif
