// The routines that place, choose, make or quantise elements.

#include <numeric>

#include "support/random_kernels.h"

namespace belay::testing {
namespace {

using namespace AscendC;

TEST(Broadcast, StretchesAnyAxes) {
  for_trials(20, [](Trial& t) {
    uint32_t to[4], from[4], count = 1;
    for (int axis = 0; axis < 4; ++axis) {
      count *= to[axis] = t.pick(1, axis == 3 ? 20 : 5);
      from[axis] = t.pick(0, 1) ? 1 : to[axis];
    }
    const auto dst = t.make<int16_t>({-1}, count + 16);
    BroadcastTiling tiling;
    GetBroadcastTilingInfo<int16_t>(4, to, from, false, tiling);
    Broadcast(dst, t.numbered<int16_t>(count), to, from, &tiling);
    Values expected(count + 16, -1);
    for (uint32_t i = 0; i < count; ++i) {
      expected[i] = 0;
      for (uint32_t axis = 4, rest = i, stride = 1; axis-- > 0; rest /= to[axis], stride *= from[axis])
        expected[i] += rest % to[axis] % from[axis] * stride;
    }
    EXPECT_EQ(values(dst, count + 16), expected);
  });
}

TEST(Broadcast, NamesAnAxisThatCannotStretch) {
  const uint32_t to[] = {4, 8}, from[] = {2, 8};
  EXPECT_TRUE(reports(faults_with_tensors([&](LocalTensors& ub) {
                        BroadCast<float, 2, 0>(ub.make<float>(), ub.make<float>(), to, from);
                      }),
                      Rule::BadParameter, "axis 0 from 2 to 4"));
}

template <class T>
void check_progression(Trial& t) {
  const uint32_t count = t.pick(1, 200);
  const auto dst = t.make<T>({99});
  Arange(dst, T(-40), T(3), count);
  Values expected(count + 1, 99);
  for (uint32_t i = 0; i < count; ++i) expected[i] = -40 + 3.0 * i;
  EXPECT_EQ(values(dst, count + 1), expected);
}

TEST(Arange, CountsInEveryType) {
  for (const auto check : {check_progression<int16_t>, check_progression<int32_t>, check_progression<int64_t>,
                           check_progression<half>, check_progression<float>})
    for_trials(3, check);
}

KERNEL_TEST(Pad, MayOverwriteItsSource) {
  const auto rows = ub.make<float>({1, 2, 3, 4, 5, 6, 7});
  Pad(rows, rows, {1, 2, -9}, {2, 5, 5});
  EXPECT_EQ(values(rows, 16), (Values{-9, 1, 2, 3, 4, 5, -9, -9, -9, 6, 7, 1, 2, 3, -9, -9}));
}

KERNEL_TEST(Pad, UnPadUndoesIt) {
  const auto padded = ub.make<float>(), plain = ub.make<float>();
  Pad(padded, ub.make<float>({1, 2, 3, 4, 5, 6, 7}), {1, 2, -9}, {2, 5, 5});
  EXPECT_EQ(values(padded, 16), (Values{-9, 1, 2, 3, 4, 5, -9, -9, -9, 6, 7, 1, 2, 3, -9, -9}));
  UnPad(plain, padded, {0, 5}, {2, 8});
  EXPECT_EQ(values(plain, 6), (Values{-9, 1, 2, -9, 6, 7}));
}

uint32_t in_strips(uint32_t row, uint32_t column, uint32_t rows) {
  return column / 16 * rows * 16 + row * 16 + column % 16;
}

TEST(Transpose, SplitsAndJoinsHeads) {
  for_trials(1, [](Trial& t) {
    constexpr uint32_t kHeads = 4, kSequence = 16, kSize = 8, kCount = kHeads * kSequence * 16;
    const tiling::ConfusionTransposeTiling tiling{1, kHeads, kSequence, kSize};
    const auto joined = t.numbered<int32_t>(kCount), split = t.make<int32_t>({0}, kCount),
               result = t.make<int32_t>({0}, kCount);
    Transpose(split, joined, TransposeType::TRANSPOSE_NZ2NZ_012_WITH_N, tiling);
    EXPECT_EQ(split(3 * 256 + in_strips(5, 2, kSequence)), in_strips(5, 3 * kSize + 2, kSequence));
    Transpose(result, split, TransposeType::TRANSPOSE_NZ2NZ_012_WITHOUT_N, tiling);
    EXPECT_EQ(values(result, 512), values(joined, 512));
    Transpose(result, split, TransposeType::TRANSPOSE_NZ2ND_0213, tiling);
    EXPECT_EQ(result((5 * kHeads + 3) * 16 + 2), in_strips(5, 3 * kSize + 2, kSequence));
    Transpose(result, joined, TransposeType::TRANSPOSE_ND2ND_210, {2, 3, 4});
    EXPECT_EQ(values(result, 7), (Values{0, 12, 4, 16, 8, 20, 1}));
  });
}

constexpr TransDataConfig kToFractals{DataFormat::NCDHW, DataFormat::NDC1HWC0},
    kToFilter{DataFormat::NCDHW, DataFormat::FRACTAL_Z_3D};
constexpr TransDataConfig kFromFilter{DataFormat::FRACTAL_Z_3D, DataFormat::NCDHW};

TEST(TransData, MovesChannelsInnermost) {
  for_trials(1, [](Trial& t) {
    const auto volume = MakeLayout(MakeShape(2, 18, 3, 4, 4), MakeStride());
    const TransDataParams<decltype(volume), decltype(volume)> params{volume, volume};
    const auto plain = t.numbered<int16_t>(2 * 18 * 48), fractal = t.make<int16_t>({-1}, 3 * 2 * 16 * 256),
               back = t.make<int16_t>({0}, 2 * 18 * 48);
    constexpr int kElement = ((1 * 18 + 17) * 3 + 2) * 16 + 5;
    TransData<kToFractals>(fractal, plain, params);
    EXPECT_EQ(values(fractal, 2, (((1 * 3 + 2) * 2 + 1) * 16 + 5) * 16 + 1), (Values{kElement, 0}));
    TransData<kToFilter>(fractal, plain, params);
    EXPECT_EQ(fractal(((2 * 2 + 1) * 16 + 5) * 256 + 16 + 1), kElement);
    TransData<kFromFilter>(back, fractal, params);
    EXPECT_EQ(values(back, 2 * 18 * 48), values(plain, 2 * 18 * 48));
  });
}

KERNEL_TEST(Filter, MasksAreBytesOrBits) {
  const auto x = ub.make<float>({1, 2, 3, 4}), y = ub.make<float>();
  DropOut(y, x, ub.make<uint8_t>({1, 0, 0}), 0.5f, {2, 8, 32});
  EXPECT_EQ(values(y, 6, 6), (Values{6, 0, 0, 4, 0, 0}));
  DropOut(y, x, ub.make<uint8_t>({0b0110, 0b0001}), 0.25f, {2, 8, 1});
  EXPECT_EQ(values(y, 10), (Values{0, 8, 12, 0, 0, 0, 0, 0, 4, 0}));
  Select(y, x, -1.0f, ub.make<int16_t>({0, 256}), ub.make<uint8_t>(), SelectWithBytesMaskShapeInfo(1, 8, 16));
  EXPECT_EQ(values(y, 4), (Values{1, -1, 3, -1}));
}

// The known answers that Philox's authors publish with Random123.
TEST(Philox, MatchesThePublishedVectors) {
  for_trials(1, [](Trial& t) {
    const auto bits = t.make<uint32_t>(), later = t.make<uint32_t>();
    PhiloxRandom<10>(bits, {0, 0}, {0, 0, 0, 0}, 4);
    EXPECT_EQ(values(bits, 5), (Values{0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8, 0}));
    PhiloxRandom<10>(bits, {~0u, ~0u}, {~0u - 2, ~0u, ~0u, ~0u}, 100);
    EXPECT_EQ(values(bits, 4, 8), (Values{0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}));
    PhiloxRandom<10>(later, {~0u, ~0u}, {0, 0, 0, 0}, PhiloxRandomParams{80, 2, 4});
    EXPECT_EQ(values(later, 4), values(bits, 4, 12));
    EXPECT_EQ(values(later, 4, 4), values(bits, 4, 92));
  });
}

Values order_of(const Values& row, bool falling, bool nan_first) {
  Values order(row.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, [&](int a, int b) {
    if (std::isnan(row[a]) || std::isnan(row[b]))
      return std::isnan(row[a]) != std::isnan(row[b]) && std::isnan(row[a]) == nan_first;
    return falling ? row[a] > row[b] : row[a] < row[b];
  });
  return order;
}

TEST(TopK, TakesTheFirstOfEachSortedRow) {
  for_trials(10, [](Trial& t) {
    const int32_t n = t.pick(1, 96), k = t.pick(1, n);
    const bool largest = t.pick(0, 1);
    const auto x = t.awkward<half>(3 * 96), top = t.make<half>({0}, 3 * 96);
    const auto where = t.make<int32_t>({0}, 3 * 96);
    TopK<half, false, true>(top, where, x, {}, t.make<bool>({0, 0, 1}), k, {}, {3, 96, n}, largest);
    const Values row = values(x, n, 96), order = order_of(row, largest, true);
    EXPECT_EQ(values(where, k, AlignUp(k, 8)), Values(order.begin(), order.begin() + k));
    EXPECT_TRUE(close(values(top, 1, AlignUp(k, 16) + k - 1), {row[order[k - 1]]}));
    EXPECT_EQ(values(where, k, 2 * AlignUp(k, 8)), Values(k, n));
  });
}

template <class T>
void check_sort(Trial& t) {
  const uint32_t count = t.pick(1, 256);
  const auto x = sizeof(T) == 8 ? t.between<T>(count, -1e15, 1e15) : t.awkward<T>(count),
             sorted = t.make<T>();
  const auto where = t.make<uint32_t>();
  Sort(sorted, where, x, count);
  EXPECT_EQ(values(where, count), order_of(values(x, count), false, false));
  EXPECT_TRUE(close(values(sorted, 1), values(x, 1, where(0))));
}

TEST(Sort, OrdersEveryType) {
  for (const auto check : {check_sort<int8_t>, check_sort<uint16_t>, check_sort<bfloat16_t>,
                           check_sort<int32_t>, check_sort<float>, check_sort<int64_t>})
    for_trials(3, check);
}

KERNEL_TEST(Quantize, RoundsToEvenAndSaturates) {
  const auto q = ub.make<int8_t>();
  const auto x = ub.make<float>({0.75, 1.25, 100, -100});
  AscendQuant(q, x, 2.0f, 1.0f, 32);
  EXPECT_EQ(values(q, 4), (Values{2, 4, 127, -128}));
  AscendQuant(q, x, ub.make<float>({4, 8, 0}), 0.0f, 32, 64);
  EXPECT_EQ(values(q, 4, 32), (Values{3, 10, 0, -128}));
}

constexpr QuantizeConfig kAlongRows{QuantizePolicy::PER_GROUP, true, RoundMode::CAST_FLOOR, 1};
constexpr AntiQuantizeConfig kDownColumns{AntiQuantizePolicy::PER_GROUP, true, 0};
constexpr DequantizeConfig kEachRow{DequantizePolicy::PER_TOKEN};

TEST(Quantize, EachFactorServesItsOwnRectangle) {
  for_trials(2, [](Trial& t) {
    constexpr uint32_t kSide = 64, kCount = kSide * kSide;
    const auto x = t.between<float>(kCount, -20, 20), scale = t.between<float>(128, 1, 3),
               offset = t.between<float>(128, -9, 9);
    const auto q = t.make<int8_t>({0}, kCount);
    const auto wide = t.between<int32_t>(kCount, -999, 999);
    const auto restored = t.make<float>({0}, kCount), scaled = t.make<float>({0}, kCount);
    Quantize<kAlongRows>(q, x, scale, offset, {kSide, kSide, 32});
    AntiQuantize<kDownColumns>(restored, q, scale, offset, {kSide, kSide, 32});
    Dequantize<kEachRow>(scaled, wide, scale, 0, {kSide, kSide});
    for (uint32_t i = 0; i < kCount; i += 7) {
      const uint32_t down = i / kSide / 32 * kSide + i % kSide;
      ASSERT_EQ(q(i), std::floor(x(i) * scale(i / 32) + offset(i / 32)));
      ASSERT_EQ(restored(i), (q(i) + offset(down)) * scale(down));
      ASSERT_EQ(scaled(i), wide(i) * scale(i / kSide));
    }
  });
}

KERNEL_TEST(Quantize, OlderFormsFindTheirShapes) {
  const auto y = ub.make<half>({-1});
  const auto packed_scales = ub.make<float>({0.5, 99, 2, 99}).ReinterpretCast<uint64_t>();
  AscendDequant(y, ub.make<int32_t>({4, 6, 8}), packed_scales, DequantParams{2, 8, 3});
  EXPECT_EQ(values(y, 4, 16), (Values{4, 8, 3, -1}));

  const auto nibbles = ub.make<uint8_t>({0xF2}, 128).ReinterpretCast<int4b_t>();
  AscendAntiQuant<int4b_t, half, true>(y, nibbles, ub.make<half>({1}), ub.make<half>({2, 10}), 128,
                                       {2, 2, 2, 2});
  EXPECT_EQ(values(y, 4, 62), (Values{6, 0, 30, 0}));
}

}  // namespace
}  // namespace belay::testing
