#include "support/random_kernels.h"

namespace belay::testing {
namespace {

using namespace AscendC;

constexpr bool kIsA2 = __NPU_ARCH__ == 2201;
constexpr double kUntouched = 77;

// The documented order: neighbours first, rounding each sum.
template <class T>
double tree_sum(std::span<const double> lanes) {
  if (lanes.size() == 1) return lanes[0];
  const size_t half = std::bit_ceil(lanes.size()) / 2;
  return static_cast<T>(tree_sum<T>(lanes.first(half)) + tree_sum<T>(lanes.subspan(half)));
}

// The first NaN, or else the first of the best.
size_t position_of_best(std::span<const double> lanes, bool largest) {
  const auto nan = std::ranges::find_if(lanes, [](double x) { return std::isnan(x); });
  return (nan != lanes.end() ? nan
          : largest          ? std::ranges::max_element(lanes)
                             : std::ranges::min_element(lanes)) -
         lanes.begin();
}

// A random source under a random mask and strides.
template <class T>
struct Source {
  static constexpr uint32_t kLanes = 256 / sizeof(T), kBlock = kLanes / 8;

  explicit Source(Trial& t) : times(t.pick(1, 9)), block_stride(t.pick(1, 2)), repeat_stride(t.pick(0, 17)) {
    tensor = t.pick(0, 2) == 0 ? t.awkward<T>(22 * kLanes) : t.between<T>(22 * kLanes, -9, 9);
    for (uint64_t& word : mask)
      word = std::array{~uint64_t{0}, t.bits() | 1, t.bits() >> 40 | 1}[t.pick(0, 2)];
  }

  bool is_on(uint32_t lane) const { return mask[lane / 64] >> lane % 64 & 1; }

  Values lanes(uint32_t repeat, double identity) const {
    Values all;
    for (uint32_t lane = 0; lane < kLanes; ++lane)
      all.push_back(
          is_on(lane) ? double(tensor.GetValue(
                            (repeat * repeat_stride + lane / kBlock * block_stride) * kBlock + lane % kBlock))
                      : identity);
    return all;
  }

  int32_t times, block_stride, repeat_stride;
  LocalTensor<T> tensor;
  uint64_t mask[2];
};

template <class T>
void check_group_sums(Trial& t) {
  const Source<T> s(t);
  const auto sums_of = [&](uint32_t group) {
    Values expected;
    for (int repeat = 0; repeat < s.times; ++repeat) {
      const Values lanes = s.lanes(repeat, 0);
      for (uint32_t first = 0; first < s.kLanes; first += group) {
        bool any = false;
        for (uint32_t lane = first; lane < first + group; ++lane) any |= s.is_on(lane);
        expected.push_back(any || !kIsA2 ? tree_sum<T>(std::span(lanes).subspan(first, group)) : kUntouched);
      }
    }
    return expected;
  };
  const auto pairs = t.make<T>({kUntouched}, 600), blocks = t.make<T>({kUntouched}),
             repeats = t.make<T>({kUntouched});
  PairReduceSum(pairs, s.tensor, s.times, s.mask, 1, s.block_stride, s.repeat_stride);
  BlockReduceSum(blocks, s.tensor, s.times, s.mask, 1, s.block_stride, s.repeat_stride);
  WholeReduceSum(repeats, s.tensor, s.mask, s.times, 1, s.block_stride, s.repeat_stride);
  EXPECT_TRUE(close(values(pairs, s.times * s.kLanes / 2), sums_of(2)));
  EXPECT_TRUE(close(values(blocks, s.times * 8), sums_of(s.kBlock)));
  EXPECT_TRUE(close(values(repeats, s.times), sums_of(s.kLanes)));
}

TEST(Reduce, GroupsAreSummedAsTrees) {
  for_trials(25, check_group_sums<float>);
  for_trials(25, check_group_sums<half>);
}

template <class T, class Index>
void check_extremes(Trial& t) {
  const Source<T> s(t);
  const auto maxima = t.make<T>(), minima = t.make<T>();
  WholeReduceMax(maxima, s.tensor, s.mask, s.times, 2, s.block_stride, s.repeat_stride);
  ReduceRepeat<ReduceType::MIN>(minima, s.tensor, s.mask, s.times, 1, s.block_stride, s.repeat_stride,
                                ReduceOrder::ORDER_ONLY_INDEX);
  for (int repeat = 0; repeat < s.times; ++repeat) {
    const Values lanes = s.lanes(repeat, -INFINITY);
    const size_t best = position_of_best(lanes, true);
    EXPECT_TRUE(close(values(maxima, 1, 4 * repeat), {lanes[best]}));
    EXPECT_EQ(maxima.template ReinterpretCast<Index>().GetValue(4 * repeat + 1), best);
    EXPECT_EQ(minima.template ReinterpretCast<uint32_t>().GetValue(repeat),
              position_of_best(s.lanes(repeat, INFINITY), false));
  }
}

TEST(Reduce, ExtremesComeWithTheirFirstLane) {
  for_trials(25, check_extremes<float, uint32_t>);
  for_trials(25, check_extremes<half, uint16_t>);
}

template <class T>
double sum_as_documented(const Values& all) {
  constexpr size_t kLanes = 256 / sizeof(T);
  if (kIsA2) {
    double total = 0;
    for (size_t first = 0; first < all.size(); first += kLanes)
      total = static_cast<T>(
          total + tree_sum<T>(std::span(all).subspan(first, std::min(kLanes, all.size() - first))));
    return total;
  }
  if (all.size() > 4 * kLanes) return tree_sum<T>(all);
  Values lanes(kLanes);
  for (size_t i = 0; i < all.size(); ++i) lanes[i % kLanes] = static_cast<T>(lanes[i % kLanes] + all[i]);
  return tree_sum<T>(lanes);
}

template <class T, class Index>
void check_whole(Trial& t) {
  const uint32_t count = t.pick(1, t.pick(0, 1) ? 600 : 9000);
  const auto src = t.between<T>(count, -4, 4), dst = t.make<T>(), scratch = t.make<T>({0}, 512);
  const Values all = values(src, count);
  ReduceSum(dst, src, scratch, count);
  EXPECT_EQ(double(dst.GetValue(0)), sum_as_documented<T>(all));
  EXPECT_EQ(double(GetAccVal<T>()), sum_as_documented<T>(all));
  ReduceMin(dst, src, scratch, count, true);
  EXPECT_EQ(double(dst.GetValue(0)), std::ranges::min(all));
  EXPECT_EQ(dst.template ReinterpretCast<Index>().GetValue(1), position_of_best(all, false));
}

TEST(Reduce, WholeTensorsFollowTheChipsOrder) {
  for_trials(15, check_whole<float, uint32_t>);
  for_trials(15, check_whole<half, uint16_t>);
}

KERNEL_TEST(Reduce, CounterModeEndsInAShortGroup) {
  const auto dst = ub.make<float>({kUntouched});
  SetMaskCount();
  SetVectorMask<float, MaskMode::COUNTER>(75);
  BlockReduceSum<float, false>(dst, ub.make<float>({1}), 1, MASK_PLACEHOLDER, 1, 1, 8);
  EXPECT_EQ(values(dst, 3, 8), (Values{8, 3, kUntouched}));
}

#if __NPU_ARCH__ == 2201
TEST(Reduce, NeedsItsDocumentedTemporarySpace) {
  const auto faults_with = [](uint32_t scratch) {
    return faults_with_tensors([=](LocalTensors& ub) {
      ReduceMax(ub.make<float>(), ub.make<float>({1}, 1024), ub.make<float>({0}, scratch), 1024);
    });
  };
  EXPECT_TRUE(reports(faults_with(8), Rule::OutOfBounds, "sharedTmpBuffer"));
  EXPECT_TRUE(faults_with(32).empty());
}

TEST(Reduce, RejectsMoreRepeatsThanItsFieldHolds) {
  EXPECT_TRUE(reports(faults_with_tensors([](LocalTensors& ub) {
                        WholeReduceSum(ub.make<float>(), ub.make<float>(), 64, 256, 1, 1, 0);
                      }),
                      Rule::BadParameter, "repeatTime is 256"));
}

KERNEL_TEST(Reduce, BuiltinsLeaveResultsInRegisters) {
  const auto src = ub.make<float>({1}), dst = ub.make<float>({kUntouched});
  src.SetValue(130, 5);
  PipeBarrier<PIPE_ALL>();
  vcadd(ub.pointer(dst), ub.pointer(src), 4, 1, 1, 8, true);
  EXPECT_EQ(get_acc_val(), raw_bits(260.0f));
  EXPECT_EQ(dst.GetValue(0), kUntouched);
  vcmax(ub.pointer(dst), ub.pointer(src), 4, 1, 1, 8, ONLY_VALUE);
  EXPECT_EQ(get_max_min_cnt(), int64_t{130} << 32 | raw_bits(5.0f));
}
#else
KERNEL_TEST(Reduce, IntegersKeepTheirSignsAndWidths) {
  const auto wide = ub.make<int32_t>();
  ReduceRepeat<ReduceType::SUM>(wide, ub.make<int16_t>({-30000}), 128, 1, 1, 1, 8);
  EXPECT_EQ(wide.GetValue(0), -30000 * 128);

  const auto big = ub.make<int64_t>({-3, 0x1p40, 7}, 100), result = ub.make<int64_t>();
  ReduceSum(result, big, big, 99);
  ReduceMax(result[4], big, big, 100, true);
  EXPECT_EQ(result.GetValue(0), 33 * (0x1p40 + 4));
  EXPECT_EQ(values(result, 2, 4), (Values{0x1p40, 1}));

  const auto small = ub.make<uint16_t>({40000, 3});
  ReduceMax(small[128], small, small, 5);
  EXPECT_EQ(small.GetValue(128), 40000);
}
#endif

}  // namespace
}  // namespace belay::testing
