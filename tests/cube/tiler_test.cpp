#include <gtest/gtest.h>

#include <random>

#include "belay/support/arithmetic.h"
#include "tiling/tiling_api.h"

namespace {

using namespace matmul_tiling;
using belay::ceil_div;

MultiCoreMatmulTiling request(int m, int n, int k, int cores, DataType type = DataType::DT_FLOAT16) {
  MultiCoreMatmulTiling api;
  api.SetDim(cores);
  api.SetAType(TPosition::GM, CubeFormat::ND, type);
  api.SetBType(TPosition::GM, CubeFormat::ND, type);
  api.SetCType(TPosition::GM, CubeFormat::ND, DataType::DT_FLOAT);
  api.SetOrgShape(m, n, k);
  return api;
}

std::string refusal_of(MultiCoreMatmulTiling api) {
  TCubeTiling tiling;
  ::testing::internal::CaptureStderr();
  EXPECT_EQ(api.GetTiling(tiling), -1);
  return ::testing::internal::GetCapturedStderr();
}

TEST(Tiler, MeetsTheDocumentedConstraints) {
  std::mt19937 random(3);
  for (int i = 0; i < 300; ++i) {
    const int m = 1 + random() % 5000, n = 1 + random() % 5000, k = 1 + random() % 5000,
              cores = 1 + random() % 48;
    const int bytes = 1 << i % 3;
    auto api = request(m, n, k, cores,
                       bytes == 1   ? DataType::DT_INT8
                       : bytes == 2 ? DataType::DT_BF16
                                    : DataType::DT_FLOAT);
    api.EnableMultiCoreSplitK(i % 5 == 0);
    TCubeTiling t;
    ASSERT_EQ(api.GetTiling(t), 0);
    EXPECT_EQ(t.usedCoreNum,
              ceil_div(m, t.singleCoreM) * ceil_div(n, t.singleCoreN) * ceil_div(k, t.singleCoreK));
    EXPECT_LE(t.usedCoreNum, cores);
    EXPECT_TRUE(i % 5 == 0 || t.singleCoreK == k);
    EXPECT_EQ(t.baseM % 16 + t.baseN % 16 + t.baseK * bytes % 32, 0);
    EXPECT_LE(std::max(t.baseM * t.dbL0A, t.baseN * t.dbL0B) * t.baseK * bytes, 64 << 10);
    EXPECT_LE(t.baseM * t.baseN * 4 * t.dbL0C, 128 << 10);
    EXPECT_LE((t.baseM * t.depthA1 + t.baseN * t.depthB1) * t.baseK * bytes, 512 << 10);
  }
}

TEST(Tiler, PrefersAnEvenCutAndSavesItAsTheKernelReadsIt) {
  optiling::TCubeTiling host;
  ASSERT_EQ(request(640, 1024, 512, 48).GetTiling(host), 0);
  TCubeTiling t;
  ASSERT_EQ(host.GetDataSize(), sizeof t);
  host.SaveToBuffer(&t, sizeof t);
  EXPECT_EQ(t.usedCoreNum, 40);
  EXPECT_EQ(640 % t.singleCoreM + 1024 % t.singleCoreN + t.singleCoreM % t.baseM + t.singleCoreN % t.baseN,
            0);
}

TEST(Tiler, KeepsFixedSharesThatTheCoresMustTakeInTurns) {
  auto api = request(8192, 8192, 8192, 24);
  api.SetSingleShape(1024, 1536);
  api.SetFixSplit(128, 256, 512);
  TCubeTiling t;
  ASSERT_EQ(api.GetTiling(t), 0);
  EXPECT_EQ(std::tuple(t.usedCoreNum, t.singleCoreM, t.singleCoreN, t.baseK), std::tuple(24, 1024, 1536, 64));
}

TEST(Tiler, AcceptsWhatTheReferenceAllows) {
  TCubeTiling t;
  auto without_ub = request(512, 512, 512, 1);
  without_ub.SetCType(TPosition::VECIN, CubeFormat::ND, DataType::DT_FLOAT);
  without_ub.SetBufferSpace(-1, -1, 0);
  EXPECT_EQ(without_ub.GetTiling(t), 0);

  auto one_block_of_bytes = request(16, 10, 64, 1, DataType::DT_INT8);
  one_block_of_bytes.SetBType(TPosition::GM, CubeFormat::ND, DataType::DT_INT8, true);
  one_block_of_bytes.SetFixSplit(16, 32);
  EXPECT_EQ(one_block_of_bytes.GetTiling(t), 0);
}

TEST(Tiler, SaysWhyItFails) {
  EXPECT_NE(refusal_of(request(0, 8, 8, 1)).find("[0, 8, 8]"), std::string::npos);
  EXPECT_NE(refusal_of(request(8, 8, 8, 0)).find("0 cores"), std::string::npos);
  EXPECT_NE(refusal_of(request(8, 8, 8, 1, DataType::DT_DOUBLE)).find("type"), std::string::npos);
  auto api = request(512, 512, 512, 1);
  api.SetFixSplit(256, 256);
  EXPECT_NE(refusal_of(api).find("256 by 256"), std::string::npos);
}

}  // namespace
