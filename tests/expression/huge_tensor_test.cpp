#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <numeric>
#include <vector>

#include "belay/expression/arithmetic.h"

namespace belay {
namespace {

constexpr size_t kWindowBytes = 4 << 20;

// Only the first and last windows have memory of their own. Those between share one.
uint8_t* map_hollow(size_t bytes) {
  constexpr int kAccess = PROT_READ | PROT_WRITE;
  auto* data = static_cast<uint8_t*>(
      mmap(nullptr, bytes, kAccess, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0));
  const int file = memfd_create("window", MFD_CLOEXEC);
  EXPECT_EQ(ftruncate(file, kWindowBytes), 0);
  for (size_t at = kWindowBytes; at + 2 * kWindowBytes <= bytes; at += kWindowBytes)
    EXPECT_NE(mmap(data + at, kWindowBytes, kAccess, MAP_SHARED | MAP_FIXED | MAP_POPULATE, file, 0),
              MAP_FAILED);
  close(file);
  return data;
}

TEST(Arithmetic, ReachesPastFourBillionElements) {
  constexpr int64_t kRows = 65'539, kColumns = 65'537;
  const int64_t shape[] = {kRows, kColumns}, dense[] = {kColumns, 1}, down[] = {1, 0}, across[] = {0, 1};
  std::vector<uint8_t> counts(kRows);
  std::iota(counts.begin(), counts.end(), 0);
  uint8_t* sums = map_hollow(kRows * kColumns);
  uint8_t seven = 7;
  constexpr ElementType kType = ElementType::U8;
  const Array out{sums, kType, 2, shape, dense};

  compute(Arithmetic::Add, kType, out, {counts.data(), kType, 2, shape, down},
          {counts.data(), kType, 2, shape, across});
  compute(Arithmetic::Add, kType, out, out, {&seven, kType});

  for (const int64_t row : {int64_t{0}, kRows - 4, kRows - 1})
    for (int64_t column = 0; column < kColumns; ++column)
      ASSERT_EQ(sums[row * kColumns + column], uint8_t(row + column + 7)) << row << ", " << column;
  munmap(sums, kRows * kColumns);
}

}  // namespace
}  // namespace belay
