#include "numerics/tiled_layout.h"

#include <gtest/gtest.h>

#include <numeric>

#include "support/error.h"

namespace belay {
namespace {

using Shape = std::vector<int64_t>;

// Checks a layout against `place`, which gives a logical index's position in the storage.
void check(TiledFormat format, const Shape& shape, const Shape& storage_shape,
           int64_t (*place)(const Shape&)) {
  const TiledLayout layout(format, shape, sizeof(uint16_t));
  EXPECT_EQ(layout.storage_shape(), storage_shape);
  std::vector<uint16_t> logical(std::accumulate(shape.begin(), shape.end(), 1, std::multiplies()));
  std::iota(logical.begin(), logical.end(), 1);
  std::vector<uint16_t> expected(layout.storage_bytes() / 2), packed(expected.size(), 0xffff),
      unpacked(logical.size());
  for (size_t flat = 0; flat < logical.size(); ++flat) {
    Shape index(shape.size());
    for (size_t axis = shape.size(), rest = flat; axis-- > 0; rest /= shape[axis])
      index[axis] = rest % shape[axis];
    expected.at(place(index)) = logical[flat];
  }
  layout.pack(logical.data(), packed.data());
  layout.unpack(packed.data(), unpacked.data());
  EXPECT_EQ(packed, expected);
  EXPECT_EQ(unpacked, logical);
}

TEST(TiledLayout, PutsElementsWhereTheReferenceSays) {
  check(TiledFormat::NC1HWC0, {2, 19, 3, 5}, {2, 2, 3, 5, 16},
        [](const Shape& i) { return (((i[0] * 2 + i[1] / 16) * 3 + i[2]) * 5 + i[3]) * 16 + i[1] % 16; });
  check(TiledFormat::FractalZ, {33, 7, 3, 2}, {6, 3, 16, 16},
        [](const Shape& i) { return ((i[2] * 2 + i[3]) * 48 + i[0]) * 16 + i[1]; });
  check(TiledFormat::FractalNZ, {2, 3, 20, 32}, {2, 3, 2, 2, 16, 16},
        [](const Shape& i) { return (((i[0] * 3 + i[1]) * 2 + i[3] / 16) * 32 + i[2]) * 16 + i[3] % 16; });
  check(TiledFormat::NDC1HWC0, {2, 17, 3, 4, 5}, {2, 3, 2, 4, 5, 16}, [](const Shape& i) {
    return ((((i[0] * 3 + i[2]) * 2 + i[1] / 16) * 4 + i[3]) * 5 + i[4]) * 16 + i[1] % 16;
  });
  check(TiledFormat::FractalZ3D, {18, 20, 2, 3, 2}, {24, 2, 16, 16}, [](const Shape& i) {
    return ((((i[2] * 2 + i[1] / 16) * 3 + i[3]) * 2 + i[4]) * 32 + i[0]) * 16 + i[1] % 16;
  });
}

TEST(TiledLayout, SharesALargeTensorAmongThreads) {
  check(TiledFormat::NC1HWC0, {1, 83, 41, 70}, {1, 6, 41, 70, 16},
        [](const Shape& i) { return ((i[1] / 16 * 41 + i[2]) * 70 + i[3]) * 16 + i[1] % 16; });
}

TEST(TiledLayout, RefusesTheWrongRank) {
  EXPECT_THROW(TiledLayout(TiledFormat::NDC1HWC0, Shape{1, 2, 3, 4}, 2), Error);
  EXPECT_THROW(TiledLayout(TiledFormat::FractalNZ, Shape{4}, 2), Error);
}

}  // namespace
}  // namespace belay
