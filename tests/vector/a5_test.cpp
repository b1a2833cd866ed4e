// What only the 950 has, or does its own way.

#include "support/local_tensors.h"

using namespace AscendC;

namespace belay::testing {
namespace {

constexpr BinaryConfig kScalarFirst = {0};

KERNEL_TEST(A5, TakesAScalarOnEitherSide) {
  const auto a = ub.make<float>({2, 8}), dst = ub.make<float>();
  const auto bits = ub.make<uint8_t>();
  Subs(dst, 10, a, 2);
  EXPECT_EQ(values(dst, 2), Values({8, 2}));
  Divs(dst, a, a[1], 2, 1, {});
  EXPECT_EQ(values(dst, 2), Values({0.25, 1}));
  Divs<BinaryDefaultType, true, kScalarFirst>(dst, a[1], a, 2);
  EXPECT_EQ(values(dst, 2), Values({4, 1}));
  Adds(dst, a, 0.5, 2);
  EXPECT_EQ(values(dst, 2), Values({2.5, 8.5}));
  Compares(bits, 4, a, CMPMODE::LT, 8);
  Select<BinaryDefaultType, uint8_t, kScalarFirst>(dst, bits, -1, a, SELMODE::VSEL_TENSOR_SCALAR_MODE, 2);
  EXPECT_EQ(values(dst, 2), Values({2, -1}));
  Duplicate(dst, a[1], 2);
  EXPECT_EQ(values(dst, 3), Values({8, 8, 0}));
}

KERNEL_TEST(A5, HasMoreArithmetic) {
  const auto a = ub.make<half>({-2, 3}), b = ub.make<half>({0.5, 3}), dst = ub.make<half>();
  const auto wide = ub.make<float>();
  Neg(dst, a, 2);
  EXPECT_EQ(values(dst, 2), Values({2, -3}));
  Prelu(dst, a, b, 2);
  EXPECT_EQ(values(dst, 2), Values({-1, 3}));
  AbsSub(dst, a, b, 2);
  EXPECT_EQ(values(dst, 2), Values({2.5, 0}));
  ExpSub(wide, a, b, 2);
  EXPECT_NEAR(wide.GetValue(0), 0.082085, 1e-6);
  MulsCast(dst, ub.make<float>({1024.5}), 2, 1);
  EXPECT_EQ(values(dst, 1), Values{2050});
  Truncate<half, RoundMode::CAST_CEIL>(dst, b, 2);
  EXPECT_EQ(values(dst, 2), Values({1, 3}));
}

KERNEL_TEST(A5, HasMoreIntegers) {
  const auto a = ub.make<uint32_t>({0x80000001}), high = ub.make<uint32_t>();
  Mull(a, high, a, ub.make<uint32_t>({6}), 1);
  EXPECT_EQ(a.GetValue(0), 6);
  EXPECT_EQ(high.GetValue(0), 3);
  const auto longs = ub.make<int64_t>({3});
  ShiftLeft(longs, longs, ub.make<int64_t>({40, 64}), 2);
  Ors(longs, longs, 1, 2);
  EXPECT_EQ(values(longs, 2), Values({3 * 0x1p40 + 1, 1}));
  const auto bytes = ub.make<int8_t>({100});
  SetCtrlSpr<53, 53>(1);
  Add(bytes, bytes, bytes, 1);
  ResetCtrlSpr<53, 53>();
  Add(bytes, bytes, bytes, 2);
  EXPECT_EQ(values(bytes, 2), Values({-2, -56}));
}

KERNEL_TEST(A5, FusesAMultiplyAdd) {
  const auto a = ub.make<float>({1 + 0x1p-12}), dst = ub.make<float>({-1});
  MulAddDst(dst, a, a, 1);
  EXPECT_EQ(dst.GetValue(0), 0x1p-11 + 0x1p-24);
}

KERNEL_TEST(A5, ComputesOnComplexNumbers) {
  const auto z = ub.make<float>({3, 4}).ReinterpretCast<complex64>();
  const auto modulus = ub.make<float>();
  Muls(z, z, complex64(0, 2), 9);
  EXPECT_TRUE(z.GetValue(8) == complex64(-8, 6));
  Abs(modulus, z, 9);
  EXPECT_EQ(values(modulus, 2, 8), Values({10, 0}));
}

KERNEL_TEST(A5, CastsToNarrowFormats) {
  const auto floats = ub.make<float>({1.3, 1000});
  const auto narrow = ub.make<fp8_e4m3fn_t>();
  SetCtrlSpr<48, 48>(0);
  Cast(narrow, floats, RoundMode::CAST_RINT, 2);
  EXPECT_EQ(values(narrow, 2), Values({1.25, 448}));
  const auto brains = ub.make<bfloat16_t>({2.5, -9});
  const auto pairs = ub.make<uint8_t>();
  Cast(pairs.ReinterpretCast<fp4x2_e2m1_t>(), brains, RoundMode::CAST_ROUND, 2);
  EXPECT_EQ(pairs.GetValue(0), 0xF5);
}

}  // namespace
}  // namespace belay::testing
