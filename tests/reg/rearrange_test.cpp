#include <cmath>

#include "reg/helpers.h"

namespace belay::testing {
namespace {

TEST(RegMasks, SetTheFirstBitOfEachElement) {
  EXPECT_EQ(lanes<uint32_t>(CreateMask<float, MaskPattern::M3>()),
            tabulate<uint32_t>([](size_t i) { return i % 3 == 0; }));
  EXPECT_EQ(lanes<uint16_t>(CreateMask<half, MaskPattern::VL32>()),
            tabulate<uint16_t>([](size_t i) { return i < 32; }));
  EXPECT_EQ(lanes<uint64_t>(CreateMask<int64_t, MaskPattern::Q>()),
            tabulate<uint64_t>([](size_t i) { return i < 8; }));
  uint32_t remaining = 300;
  for (const size_t on : {256, 44, 0}) {
    EXPECT_EQ(lanes<uint8_t>(UpdateMask<int8_t>(remaining)),
              tabulate<uint8_t>([&](size_t i) { return i < on; }));
  }
}

TEST(RegMasks, AreFullUntilTheyAreSet) {
  MaskReg some = random_mask(), none = CreateMask<uint8_t, MaskPattern::ALLF>(), never_set, either;
  Or(either, some, none, never_set);
  EXPECT_EQ(lanes<uint8_t>(either), lanes<uint8_t>(some));
}

TEST(RegMasks, AreRearrangedBitByBit) {
  MaskReg a = random_mask(), b = random_mask(), c, d;
  const auto x = lanes<uint8_t>(a), y = lanes<uint8_t>(b);
  Pack<HighLowPart::HIGHEST>(c, a);
  EXPECT_EQ(lanes<uint8_t>(c), tabulate<uint8_t>([&](size_t i) { return i < 128 ? 0 : x[2 * (i - 128)]; }));
  MaskUnPack<HighLowPart::HIGHEST>(c, a);
  EXPECT_EQ(lanes<uint16_t>(c), tabulate<uint16_t>([&](size_t i) { return x[128 + i]; }));
  Not(c, a, b);
  EXPECT_EQ(lanes<uint8_t>(c), tabulate<uint8_t>([&](size_t i) { return !x[i] && y[i]; }));
  Interleave<half>(c, d, a, b);
  EXPECT_EQ(lanes<uint16_t>(d),
            tabulate<uint16_t>([&](size_t i) { return lanes<uint16_t>(i % 2 ? b : a)[64 + i / 2]; }));
  DeInterleave<half>(c, d, c, d);
  EXPECT_EQ(lanes<uint8_t>(d), y);

  auto source = random_register<uint32_t>();
  MaskGenWithRegTensor<uint32_t, 3>(c, source);
  EXPECT_EQ(lanes<uint8_t>(c),
            tabulate<uint8_t>([&](size_t i) { return lanes<uint64_t>(source)[3] >> i / 4 & 1; }));
}

TEST(RegReduce, SumsActiveLanesInPairs) {
  MaskReg mask = random_mask();
  auto shorts = random_register<int16_t>();
  RegTensor<int32_t> sums;
  Lanes<int32_t> by_block{}, whole{};
  for (size_t i = 0; i < 128; ++i) {
    const int32_t term = is_on<int16_t>(mask, i) ? lanes<int16_t>(shorts)[i] : 0;
    by_block[i / 16] += term;
    whole[0] += term;
  }
  ReduceSum(sums, shorts, mask);
  EXPECT_EQ(lanes<int32_t>(sums), whole);
  ReduceDataBlock(sums, shorts, mask);
  EXPECT_EQ(lanes<int32_t>(sums), by_block);

  // Added from left to right, each 1 would be lost.
  auto floats = __builtin_bit_cast(RegTensor<float>, Lanes<float>{0x1p24, 0, 1, 1});
  Reduce(floats, floats, CreateMask<float>());
  EXPECT_EQ(lanes<float>(floats), Lanes<float>{0x1p24 + 2});
}

TEST(RegReduce, FindsTheFirstExtremeOrNan) {
  auto floats = __builtin_bit_cast(RegTensor<float>, Lanes<float>{-3, -1, -1, -5, NAN}), result = floats;
  Reduce<ReduceType::MAX>(result, floats, CreateMask<float, MaskPattern::VL4>());
  EXPECT_EQ(lanes<float>(result)[0], -1);
  EXPECT_EQ(lanes<uint32_t>(result)[1], 1);
  Reduce<ReduceType::MAX>(result, floats, CreateMask<float>());
  EXPECT_TRUE(std::isnan(lanes<float>(result)[0]));
  EXPECT_EQ(lanes<uint32_t>(result)[1], 4);

  RegTensor<int16_t> falling, least;
  Arange<int16_t, IndexOrder::DECREASE_ORDER>(falling, -9);
  ReduceMin(least, falling, CreateMask<int16_t>());
  EXPECT_EQ(lanes<int16_t>(least), (Lanes<int16_t>{-9, 127}));
  ReduceMin(least, falling, CreateMask<int16_t, MaskPattern::ALLF>());
  EXPECT_EQ(lanes<int16_t>(least), Lanes<int16_t>{INT16_MAX});
}

TEST(RegRearrange, PacksInterleavesAndGathers) {
  auto a = random_register<int16_t>(), b = random_register<int16_t>(), c = a, d = a;
  const auto x = lanes<int16_t>(a), y = lanes<int16_t>(b);
  RegTensor<uint8_t> narrow;
  Pack<uint8_t, int16_t, HighLowPart::HIGHEST>(narrow, a);
  EXPECT_EQ(lanes<uint8_t>(narrow), tabulate<uint8_t>([&](size_t i) { return i < 128 ? 0 : x[i - 128]; }));
  RegTensor<int32_t> wide;
  UnPack<int32_t, int16_t, HighLowPart::HIGHEST>(wide, a);
  EXPECT_EQ(lanes<int32_t>(wide), tabulate<int32_t>([&](size_t i) { return x[64 + i]; }));
  Interleave(c, d, a, b);
  EXPECT_EQ(lanes<int16_t>(c), tabulate<int16_t>([&](size_t i) { return (i % 2 ? y : x)[i / 2]; }));
  DeInterleave(c, d, c, d);
  EXPECT_EQ(lanes<int16_t>(d), y);
  Gather(c, a, reinterpret_cast<RegTensor<uint16_t>&>(b));
  EXPECT_EQ(lanes<int16_t>(c), tabulate<int16_t>([&](size_t i) { return x[y[i] & 127]; }));
}

TEST(RegRearrange, SqueezesRanksAndCounts) {
  MaskReg mask = random_mask();
  auto source = random_register<uint8_t>(), squeezed = source, ranks = source;
  RegTensor<uint16_t> counters;
  Duplicate(counters, 5);
  Squeeze(squeezed, source, mask);
  Unsqueeze(ranks, mask);
  Histograms<uint8_t, uint16_t, HistogramsBinType::BIN1, HistogramsType::ACCUMULATE>(counters, source, mask);

  Lanes<uint8_t> kept{};
  auto at_most = tabulate<uint16_t>([](size_t) { return 5; });
  for (size_t i = 0, count = 0; i < 256; ++i) {
    ASSERT_EQ(lanes<uint8_t>(ranks)[i], count);
    if (!is_on<uint8_t>(mask, i)) continue;
    kept[count++] = lanes<uint8_t>(source)[i];
    for (size_t bin = 0; bin < 128; ++bin) at_most[bin] += lanes<uint8_t>(source)[i] <= 128 + bin;
  }
  EXPECT_EQ(lanes<uint8_t>(squeezed), kept);
  EXPECT_EQ(lanes<uint16_t>(counters), at_most);
}

}  // namespace
}  // namespace belay::testing
