// Regular accesses are checked from a few samples. The findings must be those that following each thread
// gives.

#include <algorithm>
#include <map>
#include <random>

#include "device/global_memory.h"
#include "simt_api/asc_simt.h"
#include "support/run_kernel.h"

namespace belay::testing {
namespace {

constexpr int64_t kElements = 4096;

// A weighted sum of a thread's index and its loops' counters.
struct Linear {
  int32_t x, y, z, i, j, constant;

  int32_t at(dim3 thread, int32_t outer, int32_t inner) const {
    return x * int32_t(thread.x) + y * int32_t(thread.y) + z * int32_t(thread.z) + i * outer + j * inner +
           constant;
  }
};

struct Pattern {
  Linear index, guard, last_round;
  int32_t rounds, bound;
};

enum Form { kSigned, kWraps, kEqual, kLoops, kUnrolled };

template <Form form, class Touch>
BELAY_API void follow(const Pattern& pattern, dim3 thread, const Touch& touch) {
  const auto& [index, guard, last_round, rounds, bound] = pattern;
  const int32_t gate = guard.at(thread, 0, 0);
  if constexpr (form == kLoops) {
    for (int32_t i = 0; i < rounds; ++i) {
      int32_t j = 0;
      do {
        if (guard.at(thread, i, j) < bound) touch(index.at(thread, i, j));
      } while (++j < std::min(last_round.at(thread, i, 0), 5));
    }
  } else if constexpr (form == kUnrolled) {
#pragma unroll
    for (int32_t i = 0; i < 3; ++i) touch(int64_t{index.at(thread, 0, 0)} + 40 * i);
  } else if (form == kSigned  ? gate < bound
             : form == kWraps ? uint32_t(gate) < uint32_t(bound)
                              : gate == bound) {
    touch(index.at(thread, 0, 0));
  }
}

template <Form form>
void mark(int32_t* out, Pattern pattern) {
  follow<form>(pattern, threadIdx, [out](int64_t index) { out[index] = 1; });
}

struct Outcome {
  bool leaves = false, races = false;
  std::vector<int32_t> marks = std::vector<int32_t>(kElements);
};

template <Form form>
Outcome expected_of(const Pattern& pattern, dim3 shape) {
  Outcome outcome;
  std::map<int64_t, uint32_t> warps;
  for (uint32_t rank = 0; rank < shape.x * shape.y * shape.z; ++rank) {
    follow<form>(
        pattern, {rank % shape.x, rank / shape.x % shape.y, rank / shape.x / shape.y}, [&](int64_t index) {
          if (index < 0 || index >= kElements) return void(outcome.leaves = true);
          outcome.marks[index] = 1;
          outcome.races |= warps.try_emplace(index, rank / warpSize).first->second != rank / warpSize;
        });
  }
  return outcome;
}

template <Form form>
void expect_findings_of_each_thread() {
  std::mt19937 random(form);
  const auto any_of = [&](std::initializer_list<int32_t> values) {
    return values.begin()[random() % values.size()];
  };
  const auto slight = [&] { return any_of({0, 0, 0, 1, -1, 3}); };
  auto* const out = reinterpret_cast<int32_t*>(allocate_global(kElements * 4, 0, 0));
  std::map<std::pair<bool, bool>, int> outcomes;
  for (int trial = 0; trial < 400; ++trial) {
    const dim3 shape = std::array{dim3(96), dim3(16, 5), dim3(5, 3, 6), dim3(1, 40)}[random() % 4];
    const Pattern pattern{{any_of({1, 1, -1, 0, 7}), any_of({16, -5, 0, 100}), any_of({400, 0, 15}),
                           any_of({0, 1, 600}), any_of({0, 96, -128}), any_of({0, 3, 2000, 3600, 4090})},
                          {slight(), slight(), slight(), slight(), slight(), any_of({0, -2, 4})},
                          {slight(), 0, 0, slight(), 0, any_of({-3, 1, 2, 9})},
                          any_of({0, 1, 2, 3}),
                          any_of({0, 1, 3, 12, 500})};
    std::fill_n(out, kElements, 0);
    const auto faults = faults_of({}, [&] { asc_vf_call<mark<form>>(shape, out, pattern); });
    const Outcome expected = expected_of<form>(pattern, shape);
    ASSERT_EQ(std::ranges::count(faults, Rule::OutOfBounds, &Fault::rule) > 0, expected.leaves) << trial;
    ASSERT_EQ(std::ranges::count(faults, Rule::ThreadRace, &Fault::rule) > 0, expected.races) << trial;
    ASSERT_TRUE(std::ranges::equal(std::span(out, kElements), expected.marks)) << trial;
    ++outcomes[{expected.leaves, expected.races}];
  }
  EXPECT_EQ(outcomes.size(), 4);
  free_global(out, Reuse::AtOnce);
}

TEST(Outlines, FollowComparisons) { expect_findings_of_each_thread<kSigned>(); }
TEST(Outlines, FollowComparisonsThatWrap) { expect_findings_of_each_thread<kWraps>(); }
TEST(Outlines, FollowEqualities) { expect_findings_of_each_thread<kEqual>(); }
TEST(Outlines, FollowLoops) { expect_findings_of_each_thread<kLoops>(); }
TEST(Outlines, FollowUnrolledLoops) { expect_findings_of_each_thread<kUnrolled>(); }

}  // namespace
}  // namespace belay::testing
