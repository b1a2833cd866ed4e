#include "numerics/streaming.h"

#include <cstring>
#include <random>
#include <vector>

#include "support/simd_targets.h"

namespace belay::testing {
namespace {

std::vector<std::byte> random_bytes(std::mt19937& random, size_t count) {
  std::vector<std::byte> bytes(count);
  for (std::byte& byte : bytes) byte = static_cast<std::byte>(random());
  return bytes;
}

TEST(Streaming, WritesOfAnyLengthLandWhetherOrNotTheyFollowEachOther) {
  std::mt19937 random(1);
  const std::vector<std::byte> source = random_bytes(random, 1 << 16);
  std::vector<std::byte> written(source.size()), expected(source.size());
  {
    StreamWriter writer;
    for (size_t at = 0; at + 200 < source.size();) {
      const size_t bytes = random() % (random() % 2 ? 20 : 200);
      writer.write(&written[at], &source[at], bytes);
      std::memcpy(&expected[at], &source[at], bytes);
      at += bytes + (random() % 4 == 0 ? random() % 70 : 0);
    }
  }
  finish_streaming();
  EXPECT_EQ(written, expected);
}

TEST(Streaming, ComputedPiecesCoverTheOutputAndNoMore) {
  std::mt19937 random(2);
  const std::vector<std::byte> source = random_bytes(random, 3 * kStreamedPieceBytes + 5);
  on_each_simd_target([&] {
    for (size_t start = 0; start < 64; start += 7) {
      std::vector<std::byte> written(source.size() + 128), expected = written;
      std::ranges::copy(source, &expected[start]);
      stream_computed(&written[start], source.size(), [&](std::byte* piece, size_t offset, size_t bytes) {
        std::memcpy(piece, &source[offset], bytes);
      });
      finish_streaming();
      EXPECT_EQ(written, expected) << start;
    }
  });
}

}  // namespace
}  // namespace belay::testing
