#include "belay/device/footprint.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

namespace belay {
namespace {

using Bytes = std::vector<std::pair<uint64_t, int64_t>>;  // Position in the stream, and offset.

TEST(Footprint, MatchesItsDefinitionByteForByte) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const uint64_t run = uint64_t{4} << random() % 4;
    Footprint footprint = Footprint::dense(run);
    std::vector<int64_t> stream;
    for (uint64_t i = 0; i < run; ++i) stream.push_back(static_cast<int64_t>(i));
    for (uint64_t loops = random() % 4; loops > 0; --loops) {
      const uint64_t count = random() % 5;
      const auto stride = static_cast<int64_t>(random() % 2 ? stream.size() : random() % 40 * 4 - 40);
      footprint.repeated(count, stride);
      const std::vector<int64_t> inner = std::move(stream);
      stream = {};
      for (int64_t turn = 0; turn < static_cast<int64_t>(count); ++turn) {
        for (const int64_t offset : inner) stream.push_back(offset + turn * stride);
      }
    }
    if (random() % 2) {
      stream.resize(random() % (stream.size() + 1));
      footprint.truncated(stream.size());
    }
    const uint64_t none_or_all = random() % 2 ? 0 : ~uint64_t{0};
    const LaneMask mask{{random() % 2 ? none_or_all : random(), random()}};
    const unsigned lanes = 8U << random() % 5;
    footprint.masked(mask, lanes, 2);

    Bytes expected, visited;
    for (uint64_t i = 0; i < stream.size(); ++i) {
      if (mask[i / 2 % lanes]) expected.emplace_back(i, stream[i]);
    }
    footprint.for_each_range([&](int64_t offset, uint64_t bytes, uint64_t position) {
      for (uint64_t i = 0; i < bytes; ++i) visited.emplace_back(position + i, offset + i);
    });
    ASSERT_EQ(visited, expected) << "trial " << trial;

    const Footprint::Hull hull = footprint.hull();
    if (expected.empty()) {
      ASSERT_EQ(hull.begin, hull.end) << "trial " << trial;
      continue;
    }
    const auto [low, high] = std::ranges::minmax(expected, {}, &Bytes::value_type::second);
    ASSERT_EQ(hull.begin, low.second) << "trial " << trial;
    ASSERT_EQ(hull.end, high.second + 1) << "trial " << trial;
  }
}

}  // namespace
}  // namespace belay
