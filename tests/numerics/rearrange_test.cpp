#include "numerics/rearrange.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <random>

#include "support/simd_targets.h"

namespace belay::testing {
namespace {

using Axis = Rearrangement::Axis;

void copy_plainly(std::byte* to, const std::byte* from, size_t element, std::span<const Axis> axes) {
  if (axes.empty()) return void(std::memcpy(to, from, element));
  for (int64_t i = 0; i < int64_t(axes[0].count); ++i)
    copy_plainly(to + i * axes[0].to, from + i * axes[0].from, element, axes.subspan(1));
}

bool copies_plainly(std::vector<std::byte>& actual, const std::vector<std::byte>& source, size_t element,
                    std::span<const Axis> axes, bool fetches_ahead) {
  std::vector<std::byte> expected = actual;
  copy_plainly(expected.data(), source.data(), element, axes);
  Rearrangement layout(element);
  for (const Axis& axis : axes) layout.along(axis.count, axis.to, axis.from);
  layout.fetching_ahead(fetches_ahead).run(actual.data(), source.data());
  return actual == expected;
}

// Lays the axes out in a random order, some with gaps. Returns the bytes that they span.
size_t lay_out(std::vector<Axis>& axes, int64_t Axis::* stride, size_t element, std::mt19937& random) {
  if (random() % 2) std::ranges::shuffle(axes, random);
  const bool is_source = stride == &Axis::from;
  int64_t step = element * (is_source && random() % 4 == 0 ? 2 << random() % 2 : 1), span = element;
  for (Axis& axis : axes) {
    axis.*stride = is_source && random() % 4 == 0 ? 0 : step;
    span += (axis.count - 1) * axis.*stride;
    if (axis.*stride != 0) step *= axis.count + (random() % 4 == 0);
  }
  return span;
}

TEST(Rearrangement, MatchesAnElementByElementCopy) {
  on_each_simd_target([] {
    std::mt19937 random(1);
    for (int trial = 0; trial < 600; ++trial) {
      const size_t element = std::array{1, 2, 4, 8, 12, 32}[random() % 6];
      std::vector<Axis> axes(1 + random() % 4);
      for (Axis& axis : axes) axis.count = 1 + random() % (random() % 3 == 0 ? 2 : axes.size() <= 2 ? 70 : 7);
      std::vector<std::byte> source(lay_out(axes, &Axis::from, element, random));
      std::vector<std::byte> actual(lay_out(axes, &Axis::to, element, random) + 64);
      std::ranges::generate(source, [&] { return std::byte(random()); });

      ASSERT_TRUE(copies_plainly(actual, source, element, axes, trial % 2)) << "trial " << trial;
    }
  });
}

TEST(Rearrangement, GathersManyShortRows) {
  on_each_simd_target([] {
    std::mt19937 random(2);
    for (int trial = 0; trial < 400; ++trial) {
      const int64_t element = 1 << random() % 4, columns = 1 + random() % 6, rows = 1 + random() % 400;
      const int64_t step = random() % 4 * element, pitch = (1 + random() % 9) * element;
      const Axis axes[] = {{uint64_t(columns), element, step}, {uint64_t(rows), columns * element, pitch}};
      std::vector<std::byte> source((rows - 1) * pitch + (columns - 1) * step + element);
      std::vector<std::byte> actual(rows * columns * element + 64), expected = actual;
      std::ranges::generate(source, [&] { return std::byte(random()); });

      Rearrangement(element)
          .along(columns, element, step)
          .along(rows, columns * element, pitch)
          .run(actual.data(), source.data());
      copy_plainly(expected.data(), source.data(), element, axes);
      ASSERT_TRUE(actual == expected) << "trial " << trial;
    }
  });
}

TEST(Rearrangement, ScattersWithoutTouchingTheGaps) {
  on_each_simd_target([] {
    std::mt19937 random(3);
    for (int trial = 0; trial < 200; ++trial) {
      const int64_t element = 1 << random() % 3, step = (2 + random() % 17) * element,
                    count = 1 + random() % 400;
      const Axis axes[] = {{uint64_t(count), step, element}, {2, count * step + element, count * element}};
      std::vector<std::byte> source(2 * count * element), actual(2 * count * step + 64, std::byte{7});
      std::ranges::generate(source, [&] { return std::byte(random()); });

      ASSERT_TRUE(copies_plainly(actual, source, element, axes, trial % 2)) << "trial " << trial;
    }
  });
}

TEST(Rearrangement, ADenseCopyIsOneUnitInWhateverOrderItIsGiven) {
  const Rearrangement layout = Rearrangement(4).along(5, 24, 24).along(7, 120, 120).along(6, 4, 4);
  EXPECT_EQ(layout.unit(), 4 * 5 * 6 * 7);
  EXPECT_TRUE(layout.axes().empty());
}

}  // namespace
}  // namespace belay::testing
