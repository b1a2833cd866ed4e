// Regular accesses are checked from a few samples.

#include <random>

#include "each_thread.h"

namespace belay::testing {
namespace {

// A weighted sum of a thread's index and its loops' counters.
struct Linear {
  int32_t x, y, z, i, j, constant;

  int32_t at(dim3 thread, int32_t outer, int32_t inner) const {
    return x * int32_t(thread.x) + y * int32_t(thread.y) + z * int32_t(thread.z) + i * outer + j * inner +
           constant;
  }
};

enum Form { kSigned, kWraps, kEqual, kLoops, kUnrolled, kGated };

template <Form form>
struct Pattern {
  Linear index, guard, last_round;
  int32_t rounds, bound;

  template <class Touch>
  BELAY_API void follow(dim3 thread, const Touch& touch) const {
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
    } else if constexpr (form == kGated) {
      if (gate < bound && (thread.x * 37 + thread.y) % 5 < uint32_t(2 * rounds))
        touch(index.at(thread, 0, 0));
    } else if (form == kSigned  ? gate < bound
               : form == kWraps ? uint32_t(gate) < uint32_t(bound)
                                : gate == bound) {
      touch(index.at(thread, 0, 0));
    }
  }
};

template <Form form>
void expect_right_findings() {
  std::mt19937 random(form);
  const auto any_of = [&](std::initializer_list<int32_t> values) {
    return values.begin()[random() % values.size()];
  };
  const auto slight = [&] { return any_of({0, 0, 0, 1, -1, 3}); };
  expect_findings_of_each_thread([&] {
    const dim3 shape = std::array{dim3(96), dim3(16, 5), dim3(5, 3, 6), dim3(1, 40)}[random() % 4];
    const Pattern<form> pattern{
        {any_of({1, 1, -1, 0, 7}), any_of({16, -5, 0, 100}), any_of({400, 0, 15}), any_of({0, 1, 600}),
         any_of({0, 96, -128}), any_of({0, 3, 2000, 3600, 4090})},
        {slight(), slight(), slight(), slight(), slight(), any_of({0, -2, 4})},
        {slight(), 0, 0, slight(), 0, any_of({-3, 1, 2, 9})},
        any_of({0, 1, 2, 3}),
        any_of({0, 1, 3, 12, 500})};
    return std::pair(shape, pattern);
  });
}

TEST(Outlines, FollowComparisons) { expect_right_findings<kSigned>(); }
TEST(Outlines, FollowComparisonsThatWrap) { expect_right_findings<kWraps>(); }
TEST(Outlines, FollowEqualities) { expect_right_findings<kEqual>(); }
TEST(Outlines, FollowThreadsThatSkip) { expect_right_findings<kGated>(); }
TEST(Outlines, FollowLoops) { expect_right_findings<kLoops>(); }
TEST(Outlines, FollowUnrolledLoops) { expect_right_findings<kUnrolled>(); }

}  // namespace
}  // namespace belay::testing
