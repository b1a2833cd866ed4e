// The routines as operators for the A2 call them, and what the reference demands of those callers.

#include "support/random_kernels.h"

namespace belay::testing {
namespace {

using namespace AscendC;

constexpr SoftmaxConfig kDenseStatistics{false, 0, 0, SoftmaxMode::SOFTMAX_OUTPUT_WITHOUT_BRC};

KERNEL_TEST(Attention, TilesItsSoftmaxInTheKernel) {
  auto scores = ub.make<float>({3}, 8 * 64);
  const auto sum = ub.make<float>(), max = ub.make<float>(), rescale = ub.make<float>();
  const uint32_t shape[] = {8, 64}, valid[] = {8, 40};
  scores.SetShapeInfo(ShapeInfo(2, shape, 2, valid, DataFormat::ND));
  const SoftMaxTiling tiling = SoftMaxFlashV2TilingFuncImpl(8, 64, 4, 4, 1024, false, true);
  EXPECT_EQ(tiling.srcSize, SoftMaxFlashV2TilingFunc({8, 64, 8, 40}, 4, 4, 1024).srcSize);
  SoftmaxFlashV2<float, false, true, false, false, kDenseStatistics>(scores, sum, max, scores, rescale, sum,
                                                                     max, ub.make<uint8_t>(), tiling);
  EXPECT_EQ(values(sum, 9), (Values{40, 40, 40, 40, 40, 40, 40, 40, 0}));
  EXPECT_EQ(values(max, 8), Values(8, 3));
}

KERNEL_TEST(Attention, HasTheFirstFlashFormAndItsGradient) {
  const auto x = ub.make<float>({2}), y = ub.make<float>(), sum = ub.make<float>(), max = ub.make<float>();
  const SoftMaxShapeInfo shape{2, 16, 2, 16};
  SoftmaxFlash(y, sum, max, x, ub.make<float>(), sum, max, SoftMaxTiling{}, false, shape);
  EXPECT_EQ(values(y, 32), Values(32, 1.0 / 16));
  SoftmaxGradFront(sum, x, y, SoftMaxTiling{}, shape);
  EXPECT_EQ(values(sum, 16), Values(16, 2));
}

constexpr LayerNormConfig kWithoutBeta{true};
constexpr NormalizeConfig kWithoutGamma{ReducePattern::AR, -1, false, true};

KERNEL_TEST(Normalization, LeavesOutWhatItsConfigurationSays) {
  const auto x = ub.make<float>({-1, 3}), twos = ub.make<float>({2}), y = ub.make<float>();
  const auto mean = ub.make<float>(), rstd = ub.make<float>();
  LayerNorm<float, float, false, kWithoutBeta>(y, mean, rstd, x, twos, twos, 0, {1, 8, 8}, {});
  EXPECT_TRUE(close(values(y, 2), {-2, 2}, 1e-6));
  Normalize<float, float, false, kWithoutGamma>(y, rstd, mean, ub.make<float>({16}), x, twos, twos, 0,
                                                {1, 8, 8});
  EXPECT_TRUE(close(values(y, 2), {1.5, 2.5}, 1e-6));
}

KERNEL_TEST(Masks, HaveRowsOfTheirOwnLength) {
  const auto x = ub.make<float>({4}), y = ub.make<float>();
  const auto mask = ub.make<uint8_t>({1, 0, 0}), spare = ub.make<uint8_t>();
  DropOut<float, false, DROPOUT_MODE_BYTE_MISALIGN>(y, x, mask, spare, 0.5f, DropOutShapeInfo{2, 8, 32});
  EXPECT_EQ(values(y, 4, 6), (Values{8, 0, 0, 8}));
  DropOut<float, true, DROPOUT_MODE_BIT_MISALIGN>(y, x, mask, spare, 0.5f, DropOutShapeInfo{2, 8, 3});
  EXPECT_EQ(values(y, 4, 6), (Values{0, 0, 8, 0}));
  SelectWithBytesMask(y, x, -1.0f, mask, spare, {1, 32, 32});
  EXPECT_EQ(values(y, 3), (Values{-1, 4, 4}));
}

KERNEL_TEST(TopK, PacksTheResultsOfShortRows) {
  const auto best = ub.make<float>();
  const auto places = ub.make<int32_t>();
  TopK<float, false, false, false, TopKMode::TOPK_NSMALL>(best, places, ub.make<float>({1, 7, 3}), {}, {},
                                                          ub.make<uint8_t>(), 1, {}, TopKInfo{2, 32, 3});
  EXPECT_EQ(values(best, 2), (Values{7, 7}));
  EXPECT_EQ(values(places, 2), (Values{1, 2}));
}

KERNEL_TEST(AntiQuant, TakesAScaleForEachGroupOfRows) {
  const auto y = ub.make<half>();
  AscendAntiQuant<int8_t, half, false>(y, ub.make<int8_t>({3}, 128), ub.make<half>({1}),
                                       ub.make<half>({1, 2, 4}), 4, AntiQuantShapeInfo{2, 32, 2, 32});
  EXPECT_EQ((Values{double(y.GetValue(32)), double(y.GetValue(64))}), (Values{4, 16}));
}

::testing::AssertionResult warns(const std::vector<Fault>& faults, Rule rule, const std::string& text) {
  if (!faults.empty() && faults.front().severity != Severity::Warning)
    return ::testing::AssertionFailure() << "it is an error: " << faults.front().message;
  return reports(faults, rule, text);
}

TEST(TemporarySpace, MustLieApartFromTheOperands) {
  EXPECT_TRUE(warns(faults_with_tensors([](LocalTensors& ub) {
                      const auto y = ub.make<float>(), x = ub.make<float>();
                      Sigmoid(y, x, y[64].ReinterpretCast<uint8_t>(), 128);
                    }),
                    Rule::BadParameter, "sharedTmpBuffer starts inside dst"));
  EXPECT_TRUE(warns(faults_with_tensors([](LocalTensors& ub) {
                      const auto y = ub.make<float>(), x = ub.make<float>();
                      Sum(y, x, x[8].ReinterpretCast<uint8_t>(), SumParams{1, 64, 64});
                    }),
                    Rule::BadParameter, "sharedTmpBuffer starts inside src"));
  EXPECT_TRUE(faults_with_tensors([](LocalTensors& ub) {
                const auto y = ub.make<float>(), x = ub.make<float>();
                Sigmoid(y, x, y[128].ReinterpretCast<uint8_t>(), 128);
              }).empty());
}

TEST(TemporarySpace, MustBeLeftFreeIfNoneIsGiven) {
  const auto faults_leaving = [](uint32_t bytes) {
    return faults_of({}, [=] {
      TPipe pipe;
      TBuf<> all;
      pipe.InitBuffer(all, 192 * 1024 - bytes);
      const auto x = all.Get<float>();
      Duplicate(x, 1.0f, 64);
      Silu(x[64], x, 64);
      Tanh(x[64], x, 64);
    });
  };
  EXPECT_TRUE(warns(faults_leaving(0), Rule::Capacity, "Tanh"));
  EXPECT_EQ(faults_leaving(0).size(), 1);
  EXPECT_TRUE(faults_leaving(1024).empty());
}

TEST(Routines, WarnOfRowsThatAreNotWholeBlocks) {
  const uint32_t to[] = {4, 6}, from[] = {1, 6};
  EXPECT_TRUE(warns(faults_with_tensors([&](LocalTensors& ub) {
                      Broadcast<float, 2, 0>(ub.make<float>(), ub.make<float>(), to, from);
                    }),
                    Rule::BadParameter, "srcShape[1] is 6, and the reference asks for a multiple of 8"));
  EXPECT_TRUE(warns(faults_with_tensors([](LocalTensors& ub) {
                      CumSum(ub.make<half>(), ub.make<half>(), ub.make<half>(), {2, 8});
                    }),
                    Rule::BadParameter, "inner is 8, and the reference asks for a multiple of 16"));
}

}  // namespace
}  // namespace belay::testing
