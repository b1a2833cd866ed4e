#include <cmath>
#include <random>

#include "support/run_kernel.h"
#include "tensor_api/tensor.h"

namespace belay::testing {
namespace {

namespace Te = AscendC::Te;
namespace At = Te::Location;
using Te::MakeCoord, Te::MakeShape, Te::MakeStride;

template <class Where, class T, class Pattern, class Width = T, class... Lengths>
auto local(uint64_t offset, Lengths... lengths) {
  return Te::MakeTensor(Te::MakeMemPtr<Where, T>(offset), Te::MakeFrameLayout<Pattern, Width>(lengths...));
}

// Small whole numbers, whose sums are exact in any order.
template <class T, class Pattern, class... Lengths>
auto random_tensor(std::vector<T>& memory, Lengths... lengths) {
  const auto layout = Te::MakeFrameLayout<Pattern>(lengths...);
  std::mt19937 random(layout.Capacity());
  memory.resize(layout.Capacity());
  for (T& x : memory) x = T(static_cast<float>(random() % 7) - 3);
  return Te::MakeTensor(Te::MakeMemPtr(memory.data()), layout);
}

template <class Operation, class... Operands>
void copy_and_wait(const Operands&... operands) {
  Te::Copy(Te::MakeCopy(Operation{}), operands...);
  AscendC::PipeBarrier<PIPE_ALL>();
}

template <class Trait = Te::MmadTraitDefault, class... Operands>
void multiply_and_wait(uint16_t m, uint16_t n, uint16_t k, const Operands&... operands) {
  Te::Mmad(Te::MakeMmad(Te::MmadOperation{}, Trait{}).with(Te::MmadParams(m, n, k, 0, true)), operands...);
  AscendC::PipeBarrier<PIPE_ALL>();
}

TEST(TensorApi, LayoutsAnswerAsTheReferenceShows) {
  constexpr auto padded = Te::MakeLayout(MakeShape(4, 2), MakeStride(4, 1));
  static_assert(padded.Size() == 8 && padded.Capacity() == 16 && Te::Cosize(padded) == 14);
  static_assert(padded(MakeCoord(1, 1)) == 5 && Te::Rank(padded) == 2 && Te::Rank<0>(padded) == 1);
  static_assert(Te::MakeLayout(MakeShape(2, 3, 4)).Stride() == MakeStride(12, 4, 1));
  static_assert(Te::Select<1, 0>(padded).Shape() == MakeShape(2, 4) && Te::Get<1>(padded).Size() == 2);

  constexpr auto zn = Te::MakeFrameLayout<Te::ZNLayoutPtn, float>(20, 33);
  static_assert(zn.Shape() == two_levels(8U, 3U, 16U, 3U) && zn.Stride() == two_levels(1U, 384U, 8U, 128U));
  static_assert(Te::GetTotalColumnShape(zn) == 48);
  static_assert(Te::GetElement<Te::AttrInfo::Stride, Te::AttrInfo::Row, 1>(zn) == 384);
  static_assert(Te::MakeFrameLayout<Te::NNLayoutPtn, 2>(4, 20).Stride() == two_levels(1U, 32U, 2U, 64U));
  static_assert(
      std::is_same_v<Te::GetLayoutPattern<decltype(Te::MakeLayout(MakeShape(2, 3)))>, Te::NDLayoutPtn>);

  constexpr auto batch = Te::MakeFrameLayout<Te::NDLayoutPtn>(1, 5, 6);
  static_assert(Te::Squeeze<0>(batch).Shape() == MakeShape(5, 6));
  static_assert(Te::Squeeze(batch, MakeCoord(Te::_1{}, MakeCoord(Te::_, Te::_))).Size() == 30);

  std::vector<float> memory;
  const auto corner =
      random_tensor<float, Te::NDExtLayoutPtn>(memory, 5, 6).Slice(MakeCoord(3, 2), MakeShape(9, 3));
  EXPECT_EQ(corner.Size(), 2U * 3);
  EXPECT_EQ(&corner[MakeCoord(1, 1)], &memory[4 * 6 + 3]);
}

TEST(TensorApi, AtomsAndLayoutsCanBeSpelledAsTypes) {
  constexpr int M = 16, K = 8, N = 32;
  constexpr Te::FrameLayoutFormat<Te::NZLayoutPtn, Te::LayoutTraitDefault<float>> kStrips;
  static_assert(Te::GetTotalRowShape(kStrips(20, 9)) == 32 && Te::GetTotalColumnShape(kStrips(20, 17)) == 24);
  static_assert(Te::C0_SIZE<float> == K * sizeof(float));

  std::vector<float> a_memory, b_memory, c_memory;
  const auto a = random_tensor<float, Te::NDExtLayoutPtn>(a_memory, M, K);
  const auto b = random_tensor<float, Te::DNExtLayoutPtn>(b_memory, K, N);
  const auto c = random_tensor<float, Te::NDExtLayoutPtn>(c_memory, M, N);
  static_assert(Te::IsSatisfiedPtnFormatV<decltype(a), Te::NDExtLayoutPtn> &&
                !Te::IsSatisfiedPtnFormatV<decltype(b), Te::NDExtLayoutPtn>);
  run_kernel({}, [&] {
    const auto a1 = Te::MakeTensor(Te::MakeMemPtr<At::L1, float>(0), kStrips(M, K));
    const auto b1 = local<At::L1, float, Te::ZNLayoutPtn>(8192, K, N);
    const auto a0 = local<At::L0A, float, Te::NZLayoutPtn>(0, M, K);
    const auto b0 = local<At::L0B, float, Te::ZNLayoutPtn>(0, K, N);
    const auto sums = local<At::L0C, float, Te::NZLayoutPtn, Te::_16>(0, M, N);
    Te::Copy(Te::CopyAtom<Te::CopyTraits<Te::CopyGM2L1>>{}, a1, a);
    copy_and_wait<Te::CopyGM2L1>(b1, b);
    copy_and_wait<Te::CopyL12L0A>(a0, a1);
    copy_and_wait<Te::CopyL12L0B>(b0, b1);
    Te::Mmad(Te::MmadAtom<Te::MmadTraits<Te::MmadOperation>>{}.with(Te::MmadParams(M, N, K, 0, true)), sums,
             a0, b0);
    AscendC::PipeBarrier<PIPE_ALL>();
    copy_and_wait<Te::CopyL0C2GM>(c, sums);
  });
  for (int at = 0; at < M * N; ++at) {
    float sum = 0;
    for (int k = 0; k < K; ++k) sum += a_memory[at / N * K + k] * b_memory[at % N * K + k];
    ASSERT_EQ(c_memory[at], sum) << at;
  }
}

// A batch of ragged products with a bias, cut from larger matrices.
template <class T, class Global, class InL1, class Result>
void expect_products() {
  constexpr int kBatch = 2, M = 21, K = 45, N = 27;
  std::vector<T> a_memory, b_memory;
  std::vector<float> bias_memory, c_memory;
  const auto cut = [&](const auto& whole, int rows, int columns) {
    return whole.Slice(MakeCoord(0, MakeCoord(1, 2)), MakeShape(kBatch, MakeShape(rows, columns)));
  };
  const auto a = cut(random_tensor<T, Global>(a_memory, kBatch, 30, 50), M, K);
  const auto b = cut(random_tensor<T, Global>(b_memory, kBatch, 50, 40), K, N);
  const auto c = cut(random_tensor<float, Result>(c_memory, kBatch, 25, 35), M, N);
  const auto bias = random_tensor<float, Te::NDExtLayoutPtn>(bias_memory, 1, 32);
  run_kernel({}, [&] {
    const auto a1 = local<At::L1, T, InL1>(0, kBatch, 32, 48);
    const auto b1 = local<At::L1, T, InL1>(32 << 10, kBatch, 48, 32);
    const auto bias1 = local<At::L1, float, Te::NDExtLayoutPtn>(64 << 10, 1, 32);
    const auto a0 = local<At::L0A, T, Te::NZLayoutPtn>(0, kBatch, 32, 48);
    const auto b0 = local<At::L0B, T, Te::ZNLayoutPtn>(0, kBatch, 48, 32);
    const auto bias0 = local<At::BIAS, float, Te::NDExtLayoutPtn>(0, 1, 32);
    const auto sums = local<At::L0C, float, Te::NZLayoutPtn, Te::_16>(0, kBatch, M, N);
    copy_and_wait<Te::CopyGM2L1>(a1, a);
    copy_and_wait<Te::CopyGM2L1>(b1, b);
    copy_and_wait<Te::CopyGM2L1>(bias1, bias);
    copy_and_wait<Te::CopyL12L0A>(a0, a1);
    copy_and_wait<Te::CopyL12L0B>(b0, b1);
    copy_and_wait<Te::CopyL12BT>(bias0, bias1);
    for (int i = 0; i < kBatch; ++i) {
      const auto first = MakeCoord(i, MakeCoord(0, 0));
      multiply_and_wait(M, N, K, sums(first), a0(first), b0(first), bias0);
    }
    copy_and_wait<Te::CopyL0C2GM>(c, sums);
  });
  for (int at = 0; at < kBatch * M * N; ++at) {
    const int i = at / (M * N), row = at / N % M, column = at % N;
    float sum = bias_memory[column];
    for (int k = 0; k < K; ++k)
      sum += float(a[MakeCoord(i, MakeCoord(row, k))]) * float(b[MakeCoord(i, MakeCoord(k, column))]);
    ASSERT_EQ(c[MakeCoord(i, MakeCoord(row, column))], sum) << at;
  }
}

TEST(TensorApi, MultipliesFromEveryLayout) {
  expect_products<half, Te::NDExtLayoutPtn, Te::NZLayoutPtn, Te::NDExtLayoutPtn>();
  expect_products<half, Te::NDExtLayoutPtn, Te::ZNLayoutPtn, Te::DNExtLayoutPtn>();
  expect_products<float, Te::DNLayoutPtn, Te::NZLayoutPtn, Te::NDLayoutPtn>();
  expect_products<float, Te::DNLayoutPtn, Te::ZNLayoutPtn, Te::DNLayoutPtn>();
}

struct WithScales {
  using TraitType = Te::MmadTrait;
  static constexpr TraitType value{0, false, false, true, Te::MmadType::MX};
};

template <class LeftScales, class RightScales>
void expect_scaled_product() {
  constexpr int M = 32, K = 128, N = 48, kScales = K / 32;
  using T = fp4x2_e2m1_t;
  // Every factor is 1.
  std::vector<uint8_t> ones(N * K / 2, 0x22), exponents(N * kScales);
  for (size_t i = 0; i < exponents.size(); ++i) exponents[i] = 125 + i * i % 5;
  const auto factors = Te::MakeMemPtr(reinterpret_cast<T*>(ones.data()));
  const auto scales = Te::MakeMemPtr(reinterpret_cast<fp8_e8m0_t*>(exponents.data()));
  const auto left = Te::MakeFrameLayout<LeftScales>(M, kScales);
  const auto right = Te::MakeFrameLayout<RightScales>(kScales, N);
  std::vector<float> c_memory;
  const auto c = random_tensor<float, Te::NDExtLayoutPtn>(c_memory, M, N);
  run_kernel({}, [&] {
    const auto a1 = local<At::L1, T, Te::NZLayoutPtn>(0, M, K);
    const auto b1 = local<At::L1, T, Te::ZNLayoutPtn>(8192, K, N);
    const auto left1 = local<At::L1, fp8_e8m0_t, Te::ZZLayoutPtn>(16384, M, kScales);
    const auto right1 = local<At::L1, fp8_e8m0_t, Te::NNLayoutPtn>(20480, kScales, N);
    const auto a0 = local<At::L0A, T, Te::NZLayoutPtn>(1024, M, K);
    const auto b0 = local<At::L0B, T, Te::ZNLayoutPtn>(0, K, N);
    const auto sums = local<At::L0C, float, Te::NZLayoutPtn, Te::_16>(0, M, N);
    copy_and_wait<Te::CopyGM2L1>(a1, Te::MakeTensor(factors, Te::MakeFrameLayout<Te::NDExtLayoutPtn>(M, K)));
    copy_and_wait<Te::CopyGM2L1>(b1, Te::MakeTensor(factors, Te::MakeFrameLayout<Te::DNExtLayoutPtn>(K, N)));
    copy_and_wait<Te::CopyGM2L1>(left1, Te::MakeTensor(scales, left));
    copy_and_wait<Te::CopyGM2L1>(right1, Te::MakeTensor(scales, right));
    copy_and_wait<Te::CopyL12L0A>(a0, a1);
    copy_and_wait<Te::CopyL12L0B>(b0, b1);
    copy_and_wait<Te::CopyL12L0ScaleA>(
        local<At::L0ScaleA, fp8_e8m0_t, Te::ZZLayoutPtn>(1024 / 16, M, kScales), left1);
    copy_and_wait<Te::CopyL12L0ScaleB>(local<At::L0ScaleB, fp8_e8m0_t, Te::NNLayoutPtn>(0, kScales, N),
                                       right1);
    multiply_and_wait<WithScales>(M, N, K, sums, a0, b0);
    copy_and_wait<Te::CopyL0C2GM>(c, sums);
  });
  for (int at = 0; at < M * N; ++at) {
    float sum = 0;
    for (int k = 0; k < kScales; ++k)
      sum += std::ldexp(32.0F,
                        exponents[left(MakeCoord(at / N, k))] + exponents[right(MakeCoord(k, at % N))] - 254);
    ASSERT_EQ(c_memory[at], sum) << at;
  }
}

TEST(TensorApi, AppliesBlockScalesFromEitherOrder) {
  expect_scaled_product<Te::ScaleANDLayoutPtn, Te::ScaleBDNLayoutPtn>();
  expect_scaled_product<Te::ScaleADNLayoutPtn, Te::ScaleBNDLayoutPtn>();
}

TEST(TensorApi, ConvolvesAFeatureMap) {
  constexpr int C = 16, H = 5, W = 6, kWindow = 2, K = C * kWindow * kWindow, M = (H - 1) * (W - 1), N = 16;
  std::vector<half> image_memory, weight_memory;
  std::vector<float> result_memory;
  const auto image = random_tensor<half, Te::NCHWLayoutPtn>(image_memory, 1, C, H, W);
  const auto weights = random_tensor<half, Te::NDExtLayoutPtn>(weight_memory, K, N);
  const auto result = random_tensor<float, Te::NHWCLayoutPtn>(result_memory, 1, H - 1, W - 1, N);
  run_kernel({}, [&] {
    const auto image1 = local<At::L1, half, Te::NC1HWC0LayoutPtn>(0, 1, 1, H, W, C);
    const auto weights1 = local<At::L1, half, Te::ZNLayoutPtn>(8192, K, N);
    const auto a0 = local<At::L0A, half, Te::NZLayoutPtn>(0, M, K);
    const auto b0 = local<At::L0B, half, Te::ZNLayoutPtn>(0, K, N);
    const auto sums = local<At::L0C, float, Te::NZLayoutPtn, Te::_16>(0, M, N);
    copy_and_wait<Te::CopyGM2L1>(image1, image);
    copy_and_wait<Te::CopyGM2L1>(weights1, weights);
    const Te::Img2ColParams<half> window{
        .mExtension = M, .kExtension = K, .filterW = kWindow, .filterH = kWindow};
    Te::Copy(Te::MakeCopy(Te::CopyL12L0A{}).with(window), a0, image1);
    copy_and_wait<Te::CopyL12L0B>(b0, weights1);
    multiply_and_wait(M, N, K, sums, a0, b0);
    copy_and_wait<Te::CopyL0C2GM>(result, sums);
  });
  for (int at = 0; at < M * N; ++at) {
    const int y = at / N / (W - 1), x = at / N % (W - 1);
    float sum = 0;
    for (int k = 0; k < K; ++k) {
      sum += float(image[MakeCoord(0, k % C, y + k / C / kWindow, x + k / C % kWindow)]) *
             float(weights[MakeCoord(k, at % N)]);
    }
    ASSERT_EQ(result_memory[at], sum) << at;
  }
}

TEST(TensorApi, ReportsMisuse) {
  std::vector<half> memory;
  const auto matrix = random_tensor<half, Te::NDExtLayoutPtn>(memory, 16, 16);
  const auto load = [&](const auto& in_l1) {
    Te::Copy(Te::MakeCopy(Te::CopyGM2L1{}), in_l1, matrix);
    Te::Copy(Te::MakeCopy(Te::CopyL12L0A{}), local<At::L0A, half, Te::NZLayoutPtn>(0, 16, 16), in_l1);
  };
  EXPECT_TRUE(
      reports(faults_of({}, [&] { load(local<At::L1, half, Te::NZLayoutPtn>(0, 16, 16)); }), Rule::PipeRace));
  EXPECT_TRUE(reports(faults_of({}, [&] { load(local<At::L1, half, Te::NDExtLayoutPtn>(0, 16, 16)); }),
                      Rule::BadParameter, "layout"));
}

}  // namespace
}  // namespace belay::testing
