#include <gtest/gtest.h>

#include <random>

#include "kernel_operator.h"
#include "simt_api/asc_simt.h"

namespace {

TEST(SimtMath, ConvertsByTheRoundingInTheName) {
  EXPECT_EQ(__float2int_rn(2.5f), 2);
  EXPECT_EQ(__float2int_rna(-2.5f), -3);
  EXPECT_EQ(__float2int_ru(3e9f), INT32_MAX);
  EXPECT_EQ(__half2uint_rd(-0.5), 0);
  EXPECT_EQ(__float2ll_rz(NAN), 0);
  EXPECT_EQ(__half2float(__int2half_ru(2049)), 2050);
  EXPECT_EQ(__half2float(__float2half_rn_sat(1e6f)), 65504);
  EXPECT_TRUE(__hisinf(__float2half_rn(1e6f)));
  EXPECT_EQ(__bfloat162float(__float2bfloat16_rd(-1.001f)), -1.0078125f);
  EXPECT_EQ(__ll2float_rd((1LL << 60) - 1), 0x1.fffffep59f);
  EXPECT_EQ(__ll2float_rz(-(1LL << 60) + 1), -0x1.fffffep59f);
  EXPECT_EQ(__high2float(__float22half2_rz(make_float2(0, 2051))), 2050);
  EXPECT_EQ(__hif822float2(__float22hif82_rna(make_float2(1.0625f, 0))).x, 1.125f);
  EXPECT_EQ(__asc_cvt_float2_to_fp8x2(make_float2(1, 1e6f), __ASC_SATFINITE, __ASC_E4M3), 0x7E38);
}

TEST(SimtMath, ComputesOnNarrowFloatsAndPairs) {
  const half2 a = make_half2(1, ASCRT_NAN_FP16), b = make_half2(3, 4);
  EXPECT_EQ(__high2float(__hmaxx2(a, b)), 4);
  EXPECT_TRUE(__hisnan(__hmaxx2_nan(a, b).y));
  EXPECT_EQ(__hltx2_mask(a, b), 0xFFFF);
  EXPECT_TRUE(__hbltux2(a, b));
  EXPECT_EQ(__high2float(__isnanx2(a)), 1);
  EXPECT_EQ(__low2float(__hcmadd(b, b, b)), -4);
  EXPECT_EQ(__high2float(h2rsqrt(make_bfloat162(1, 16))), 0.25f);
}

TEST(SimtMath, InvertsTheErrorFunctions) {
  for (float x = 1e-6f; x < 9; x *= 1.3f) {
    if (x < 1.5f) EXPECT_NEAR(erfinvf(erff(-x)), -x, x * 1e-5);
    EXPECT_NEAR(erfcinvf(erfcf(x)), x, 1e-6);
    EXPECT_NEAR(normcdfinvf(normcdff(-x)), -x, 2e-6);
  }
  EXPECT_EQ(erfinvf(1), INFINITY);
  EXPECT_EQ(erfcinvf(1), 0);
  EXPECT_TRUE(isnan(erfinvf(1.5f)));
  EXPECT_FLOAT_EQ(erfcxf(30), 0.018795889f);
  EXPECT_FLOAT_EQ(cyl_bessel_i1f(-1), -0.5651591f);
  EXPECT_EQ(sinpif(1e6f), 0);
  EXPECT_FLOAT_EQ(cospif(2.75f), -ASCRT_SQRT_HALF_F);
}

TEST(SimtMath, ComputesOnIntegers) {
  EXPECT_EQ(__clz(0), 32);
  EXPECT_EQ(__popc(~0ULL), 64);
  EXPECT_EQ(__brev(3U), 0xC0000000);
  EXPECT_EQ(__byte_perm(0x33221100, 0x77665544, 0x1704), 0x11770044);
  EXPECT_EQ(__mul64hi(-1, 1), -1);
  EXPECT_EQ(__mul24(0x1FFFFFF, 5), -5);
  EXPECT_EQ(__rhadd(INT32_MAX, INT32_MAX), INT32_MAX);

  std::mt19937 random(9);
  for (int i = 0; i < 1000; ++i) {
    const uint32_t dividend = random() >> 1, divisor = (random() >> (1 + i % 31)) + 1;
    uint32_t magic, shift;
    AscendC::GetUintDivMagicAndShift(magic, shift, divisor);
    ASSERT_EQ(AscendC::Simt::UintDiv(dividend, magic, shift), dividend / divisor);
  }
}

}  // namespace
