// The checker takes short cuts. Its findings must be those that following each thread gives. A pattern here
// has `follow(thread, touch)`, which calls `touch` with each index that the thread writes.
#pragma once

#include <algorithm>
#include <map>

#include "device/global_memory.h"
#include "simt_api/asc_simt.h"
#include "support/run_kernel.h"

namespace belay::testing {

constexpr int64_t kElements = 4096;

template <class Pattern>
void mark(int32_t* out, Pattern pattern) {
  pattern.follow(threadIdx, [out](int64_t index) { out[index] = 1; });
}

struct Outcome {
  bool leaves = false, races = false;
  std::vector<int32_t> marks = std::vector<int32_t>(kElements);
};

template <class Pattern>
Outcome expected_of(const Pattern& pattern, dim3 shape) {
  Outcome outcome;
  std::map<int64_t, uint32_t> warps;
  for (uint32_t rank = 0; rank < shape.x * shape.y * shape.z; ++rank) {
    pattern.follow({rank % shape.x, rank / shape.x % shape.y, rank / shape.x / shape.y}, [&](int64_t index) {
      if (index < 0 || index >= kElements) return void(outcome.leaves = true);
      outcome.marks[index] = 1;
      outcome.races |= warps.try_emplace(index, rank / warpSize).first->second != rank / warpSize;
    });
  }
  return outcome;
}

// `draw` gives a block's shape and a pattern. Some must leave the allocation, race, do both and do neither.
template <class Draw>
void expect_findings_of_each_thread(Draw draw) {
  auto* const out = reinterpret_cast<int32_t*>(allocate_global(kElements * 4, 0, 0));
  std::map<std::pair<bool, bool>, int> outcomes;
  for (int trial = 0; trial < 400; ++trial) {
    const auto drawn = draw();
    const dim3 shape = drawn.first;
    auto pattern = drawn.second;
    std::fill_n(out, kElements, 0);
    const auto faults = faults_of({}, [&] { asc_vf_call<mark<decltype(pattern)>>(shape, out, pattern); });
    const Outcome expected = expected_of(pattern, shape);
    ASSERT_EQ(std::ranges::count(faults, Rule::OutOfBounds, &Fault::rule) > 0, expected.leaves) << trial;
    ASSERT_EQ(std::ranges::count(faults, Rule::ThreadRace, &Fault::rule) > 0, expected.races) << trial;
    ASSERT_TRUE(std::ranges::equal(std::span(out, kElements), expected.marks)) << trial;
    ++outcomes[{expected.leaves, expected.races}];
  }
  EXPECT_EQ(outcomes.size(), 4);
  free_global(out, Reuse::AtOnce);
}

}  // namespace belay::testing
