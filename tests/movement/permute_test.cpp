#include <numeric>

#include "support/random_kernels.h"

namespace belay::testing {
namespace {

using namespace AscendC;

constexpr double kUntouched = -1;

template <class T>
void check_gather(Trial& t) {
  constexpr uint32_t kLanes = 256 / sizeof(T);
  const auto src = t.numbered<T>(1000), counted = t.make<T>({kUntouched}, 400),
             masked = t.make<T>({kUntouched}, 400);
  const auto offsets = t.make<uint32_t>({0}, 400);
  const uint32_t count = t.pick(1, 300), base = t.pick(0, 99), lanes = t.pick(1, kLanes);
  Values all(400, kUntouched), some = all;
  for (uint32_t i = 0; i < 400; ++i) {
    const uint32_t index = t.pick(0, 899);
    offsets.SetValue(i, index * sizeof(T));
    if (i < count) all[i] = base + index;
    if (i < 2 * kLanes && i % kLanes < lanes) some[i / kLanes * (kLanes + kLanes / 8) + i % kLanes] = index;
  }
  Gather(counted, src, offsets, base * sizeof(T), count);
  Gather(masked, src, offsets, 0, lanes, 2, 9);
  EXPECT_EQ(values(counted, 400), all);
  EXPECT_EQ(values(masked, 400), some);
}

TEST(Gather, FollowsOffsetsInBytes) {
  for_trials(8, check_gather<float>);
  for_trials(8, check_gather<int16_t>);
}

TEST(Gather, NamesOffsetsThatGoAstray) {
  const auto faults_for = [](double offset) {
    return faults_with_tensors([=](LocalTensors& ub) {
      Gather(ub.make<float>(), ub.make<float>(), ub.make<uint32_t>({0, offset}), 0, 8);
    });
  };
  EXPECT_TRUE(reports(faults_for(3), Rule::Misaligned, "Offsets count bytes"));
  ASSERT_TRUE(reports(faults_for(1024), Rule::OutOfBounds, "past the end of src"));
  EXPECT_EQ(faults_for(1024)[0].severity, Severity::Warning);
  EXPECT_EQ(faults_for(1 << 19).at(0).severity, Severity::Error);
}

template <class T, class Word>
void check_gather_mask(Trial& t) {
  constexpr uint32_t kBlock = 32 / sizeof(T);
  const bool counts = t.pick(0, 1);
  const uint32_t lanes = counts ? t.pick(1, 200) : 8 * kBlock, pattern = t.pick(0, 1) * t.pick(1, 7);
  const GatherMaskParams params(t.pick(1, 2), t.pick(1, 3), t.pick(0, 20), t.pick(0, 1));
  const auto src = t.numbered<T>(1200), dst = t.make<T>({kUntouched}, 640);
  const auto words = t.make<Word>();
  for (int i = 0; i < 64; ++i) words.SetValue(i, t.bits());
  Values expected;
  for (uint32_t repeat = 0; repeat < params.repeatTimes; ++repeat)
    for (uint32_t lane = 0; lane < lanes; ++lane) {
      const uint32_t bit = repeat * params.src1RepeatStride * 256 + lane;
      const bool chosen = pattern == 0
                              ? words.GetValue(bit / (8 * sizeof(Word))) >> bit % (8 * sizeof(Word)) & 1
                          : pattern <= 2 ? lane % 2 == pattern - 1
                                         : pattern == 7 || lane % 4 == pattern - 3;
      const uint32_t block = repeat * params.src0RepeatStride + lane / kBlock * params.src0BlockStride;
      if (chosen) expected.push_back(block * kBlock + lane % kBlock);
    }
  uint64_t kept = 0;
  pattern == 0 ? GatherMask(dst, src, words, counts, lanes, params, kept)
               : GatherMask(dst, src, pattern, counts, lanes, params, kept);
  EXPECT_EQ(kept, expected.size());
  expected.push_back(kUntouched);
  EXPECT_EQ(values(dst, kept + 1), expected);
}

TEST(GatherMask, PacksTheChosenLanes) {
  for_trials(30, check_gather_mask<float, uint32_t>);
  for_trials(30, check_gather_mask<int16_t, uint16_t>);
}

KERNEL_TEST(Blocks, BrcbAndGatherbMoveWholeBlocks) {
  const auto spread = ub.make<float>({kUntouched}), gathered = ub.make<float>();
  Brcb(spread, ub.make<float>({1, 2, 3}), 1, {2, 8});
  EXPECT_EQ(values(spread, 3, 15), (Values{kUntouched, 2, 2}));
  Gatherb(gathered, spread, ub.make<uint32_t>({128, 0}), 1, {1, 8});
  EXPECT_EQ(values(gathered, 2, 7), (Values{3, 1}));
}

KERNEL_TEST(Copy, CountsEachRepeatInCounterMode) {
  const auto dst = ub.make<int32_t>({kUntouched}), src = ub.make<int32_t>({1, 2, 3, 4, 5, 6, 7, 8, 9});
  Copy(dst, src, 3, 2, {1, 1, 1, 1});
  EXPECT_EQ(values(dst, 6, 6), (Values{kUntouched, kUntouched, 9, 1, 2, kUntouched}));
  SetMaskCount();
  Copy(dst[64], src, 10, 2, {1, 1, 2, 0});
  EXPECT_EQ(values(dst, 4, 64 + 16 + 7), (Values{8, 9, 1, kUntouched}));
}

template <class T>
void check_block_transpose(Trial& t) {
  constexpr uint32_t kBlock = 32 / sizeof(T), kColumns = std::min(kBlock, 16u);
  const TransDataTo5HDParams params(t.pick(0, 1), t.pick(0, 1), t.pick(1, 3), 16, 16);
  const auto src = t.between<T>(64 * kBlock, 0, 100), dst = t.make<T>({kUntouched}, 64 * kBlock);
  const uint32_t scramble = t.pick(0, 1) * 5;
  LocalTensor<T> to[16], from[16];
  for (uint32_t i = 0; i < 16; ++i) {
    to[i] = dst[(i ^ scramble) * kBlock];
    from[i] = src[(15 - i) * kBlock];
  }
  TransDataTo5HD(to, from, params);
  for (uint32_t repeat = 0; repeat < params.repeatTimes; ++repeat) {
    const uint32_t shift = (params.repeatTimes == 1 ? 1 : repeat) * 16 * kBlock;
    for (uint32_t row = 0; row < 16; ++row)
      for (uint32_t column = 0; column < kColumns; ++column) {
        const uint32_t at = column * 16 + row;
        ASSERT_EQ(
            to[at / kColumns].GetValue(shift + at % kColumns + (kBlock == 32 && params.dstHighHalf) * 16),
            from[row].GetValue(shift + column + (kBlock == 32 && params.srcHighHalf) * 16));
      }
  }
}

TEST(TransDataTo5HD, TransposesListedBlocks) {
  for_trials(6, check_block_transpose<int8_t>);
  for_trials(6, check_block_transpose<int16_t>);
  for_trials(6, check_block_transpose<float>);
}

TEST(Transpose, WorksInPlaceAndOnBatches) {
  for_trials(1, [](Trial& t) {
    const auto square = t.numbered<int16_t>(256);
    Transpose(square, square);
    EXPECT_EQ(values(square, 3, 15), (Values{240, 1, 17}));
    const auto images = t.make<float>();
    Transpose(images, t.numbered<float>(48), t.make<uint8_t>({0}, 4096),
              {2, 3, 2, 4, TransposeType::TRANSPOSE_NCHW2NHWC});
    EXPECT_EQ(values(images, 6, 21), (Values{7, 15, 23, 24, 32, 40}));
  });
}

// The indices of `scores` by falling score, with NaN first.
Values falling_order(const Values& scores, uint32_t group) {
  Values order(scores.size());
  std::iota(order.begin(), order.end(), 0);
  for (auto first = order.begin(); first != order.end(); first += group)
    std::stable_sort(first, first + group, [&](int a, int b) {
      return std::isnan(scores[a]) ? !std::isnan(scores[b]) : scores[a] > scores[b];
    });
  return order;
}

template <class T>
void check_sorting(Trial& t) {
  constexpr uint32_t kCount = 256, kPair = GetSortLen<T>(1);
  const auto scores = t.awkward<T>(kCount), sorted_scores = t.make<T>();
  const auto groups = t.make<T>({0}, kCount * kPair), merged = t.make<T>({0}, kCount * kPair);
  const auto indices = t.numbered<uint32_t>(kCount), order = t.make<uint32_t>();
  const Values all = values(scores, kCount);
  const auto expect_order = [&](const LocalTensor<T>& pairs, uint32_t group) {
    Extract(sorted_scores, order, pairs, kCount / 32);
    ASSERT_EQ(values(order, kCount), falling_order(all, group));
    EXPECT_TRUE(close(values(sorted_scores, 1, 77), {all[order.GetValue(77)]}));
  };
  Sort32(groups, scores, indices, kCount / 32);
  expect_order(groups, 32);
  const uint16_t lengths[] = {32, 32, 32, 32};
  MrgSort<T>(merged, {groups, groups[32 * kPair], groups[64 * kPair], groups[96 * kPair]},
             {lengths, false, 15, 2});
  expect_order(merged, 128);
  Sort<T, true>(merged, scores, indices, groups, kCount / 32);
  expect_order(merged, kCount);
}

TEST(Sort, IsStableOnEveryKindOfScore) {
  for_trials(8, check_sorting<float>);
  for_trials(8, check_sorting<half>);
}

KERNEL_TEST(MrgSort, CanStopWhenAListEnds) {
  const auto dst = ub.make<float>({kUntouched}), first = ub.make<float>({9, 0, 5, 0, 1, 0}),
             second = ub.make<float>({7, 0, 6, 0});
  const uint16_t lengths[] = {3, 2, 0, 0};
  uint32_t taken[4];
  MrgSort<float, true>(dst, {first, second, {}, {}}, lengths, taken, 3, 1);
  EXPECT_EQ(values(dst, 7), (Values{9, 0, 7, 0, 6, 0, kUntouched}));
  EXPECT_EQ(std::vector(taken, taken + 4), (std::vector<uint32_t>{1, 2, 0, 0}));
}

#if __NPU_ARCH__ == 3510
TEST(Interleave, DeInterleaveUndoesIt) {
  for_trials(8, [](Trial& t) {
    const uint32_t count = 2 * t.pick(1, 128);
    const auto a = t.numbered<int16_t>(count), b = t.between<int16_t>(count, -99, 0);
    const auto low = t.make<int16_t>(), high = t.make<int16_t>(), even = t.make<int16_t>(),
               odd = t.make<int16_t>();
    Interleave(low, high, a, b, count);
    EXPECT_EQ(values(high, 2), (Values{count / 2.0, values(b, 1, count / 2)[0]}));
    DeInterleave(even, odd, low, high, count);
    EXPECT_EQ(values(even, count), values(a, count));
    EXPECT_EQ(values(odd, count), values(b, count));
  });
}

KERNEL_TEST(Scatter, WritesOnlyWhereOffsetsPoint) {
  const auto dst = ub.make<int64_t>({kUntouched});
  Scatter(dst, ub.make<int64_t>({5, 6, 7}), ub.make<uint32_t>({24, 0, 8}), 8, 3);
  EXPECT_EQ(values(dst, 6), (Values{kUntouched, 6, 7, kUntouched, 5, kUntouched}));
}

static_assert(NumericLimits<int8_t>::Lowest() == -128 && NumericLimits<uint16_t>::Max() == 65535);
static_assert(NumericLimits<half>::Max() == 65504 && NumericLimits<float>::DeNormMin() == 0x1p-149f);
#endif

}  // namespace
}  // namespace belay::testing
