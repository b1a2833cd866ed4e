// A thread's own loops are checked a run of rounds at a time.

#include <random>

#include "each_thread.h"

namespace belay::testing {
namespace {

constexpr uint32_t kThreads = 128;

struct Row {
  int32_t start, length;
};

enum Form {
  kCounted,
  kRereadsItsEnd,
  kBreaks,
  kUntilEqual,
  kNarrowCounter,
  kNarrowAndRereads,
  kSkips,
  kNested,
  kHops
};

template <Form form>
struct Rows {
  const Row* rows;
  int32_t step;

  template <class Touch>
  BELAY_API void follow(dim3 thread, const Touch& touch) const {
    const Row& row = rows[thread.x];
    const auto [start, length] = row;
    if constexpr (form == kCounted) {
      for (int32_t i = 0; i < length; ++i) touch(start + i * step);
    } else if constexpr (form == kRereadsItsEnd) {
      for (int64_t i = 0; i < row.length; ++i) touch(start + i * step);
    } else if constexpr (form == kBreaks) {
      for (int64_t i = 0; i < length; ++i) {
        touch(start + 2 * i * step);
        if (i + 1 >= row.length / 2) break;
        touch(start + (2 * i + 1) * step);
      }
    } else if constexpr (form == kUntilEqual) {
      for (int64_t i = start + length; i != start; --i) touch(i - 1);
    } else if constexpr (form == kNarrowCounter || form == kNarrowAndRereads) {
      uint8_t low = start;
      for (int32_t i = 0; i < (form == kNarrowCounter ? length : row.length); ++i)
        touch(int64_t{start & ~255} + low++);
    } else if constexpr (form == kSkips) {
      for (int32_t i = 0; i < length; ++i) {
        if ((start + i) % 3 != 0) touch(start + i * step);
      }
    } else if constexpr (form == kNested) {
      for (int32_t end = length; end > 0; --end) {
        for (int32_t i = 0; i < end; ++i) touch(start + i * step);
      }
    } else {
      for (int32_t i = 0; i < length; ++i) touch(start + (i * i + i) / 2 % length * step);
    }
  }
};

template <Form form>
void expect_right_findings() {
  std::mt19937 random(form);
  auto* const rows = reinterpret_cast<Row*>(allocate_global(kThreads * sizeof(Row), 0, 0));
  expect_findings_of_each_thread([&] {
    const int32_t step = std::array{1, 1, 2, -1, 0}[random() % 5], pitch = kElements / kThreads;
    for (uint32_t thread = 0; thread < kThreads; ++thread)
      rows[thread] = {static_cast<int32_t>(thread * pitch + (step < 0 ? pitch - 1 : 0)),
                      static_cast<int32_t>(random() % (pitch / 2 + 1))};
    // Rows that start outside, run out, wrap, or reach into another's.
    for (int strays = random() % 3; strays > 0; --strays) {
      const int32_t near = std::array<int32_t, 4>{0, 256, 1000, kElements}[random() % 4];
      rows[random() % kThreads] = {near + 8 - static_cast<int32_t>(random() % 16),
                                   static_cast<int32_t>(random() % 40)};
    }
    if (random() % 2) std::shuffle(rows, rows + kThreads, random);
    return std::pair(dim3(kThreads), Rows<form>{rows, step});
  });
  free_global(rows, Reuse::AtOnce);
}

TEST(OwnLoops, MayBeCounted) { expect_right_findings<kCounted>(); }
TEST(OwnLoops, MayRereadTheirEnd) { expect_right_findings<kRereadsItsEnd>(); }
TEST(OwnLoops, MayBreak) { expect_right_findings<kBreaks>(); }
TEST(OwnLoops, MayEndAtAnEquality) { expect_right_findings<kUntilEqual>(); }
TEST(OwnLoops, MayHaveCountersThatWrap) {
  expect_right_findings<kNarrowCounter>();
  expect_right_findings<kNarrowAndRereads>();
}
TEST(OwnLoops, MaySkipRounds) { expect_right_findings<kSkips>(); }
TEST(OwnLoops, MayBeNested) { expect_right_findings<kNested>(); }
TEST(OwnLoops, MayHop) { expect_right_findings<kHops>(); }

void clear_positive(int32_t* data, uint32_t length) {
  int32_t* const row = data + data[0] + threadIdx.x * length;
  for (uint32_t i = 0; i < length; ++i) {
    if (row[i] > 0) row[i] = 0;
  }
}

TEST(OwnLoops, MayBeLongerThanALog) {
  for (const uint32_t length : {1500, 2048, 2049}) {
    const uint32_t count = 1 + 3 * length;
    auto* const data = reinterpret_cast<int32_t*>(allocate_global((count - 1) * 4, count * 4, 0));
    for (const int32_t last : {0, 1}) {
      std::fill_n(data, count, 1);
      data[count - 1] = last;
      const auto faults = faults_of({}, [&] { asc_vf_call<clear_positive>(dim3(3), data, length); });
      EXPECT_EQ(faults.size(), last);
      EXPECT_EQ(std::count(data, data + count, 1), 1 + last);
    }
    free_global(data, Reuse::AtOnce);
  }
}

void clear_row(int8_t* out, const int32_t* start, int32_t length) {
  for (int32_t i = 0, first = *start; i < length; ++i) out[first + i] = 0;
}

TEST(OwnLoops, ReportAnIndexThatOverflowsWithinTheAllocation) {
  auto* const out = reinterpret_cast<int8_t*>(allocate_global(uint64_t{3} << 30, 0, 0));
  for (const int32_t start : {INT32_MAX - 100, INT32_MAX - 10}) {
    const auto faults = faults_of({}, [&] { asc_vf_call<clear_row>(dim3(1), out, &start, 50); });
    EXPECT_EQ(std::ranges::count(faults, Rule::OutOfBounds, &Fault::rule), start == INT32_MAX - 10);
  }
  free_global(out, Reuse::AtOnce);
}

}  // namespace
}  // namespace belay::testing
