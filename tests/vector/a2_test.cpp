// What only the A2 and A3 have, or do their own way.

#include "support/local_tensors.h"

using namespace AscendC;

namespace belay::testing {
namespace {

KERNEL_TEST(A2, CountFormRestoresTheDefaultMask) {
  const auto a = ub.make<float>({1}), dst = ub.make<float>();
  SetMaskCount();
  SetVectorMask<float, MaskMode::COUNTER>(3);
  Adds<float, false>(dst, a, 1, 1);
  EXPECT_EQ(values(dst, 4), Values({2, 2, 2, 0}));
  Abs(dst, a, 1);
  Muls<float, false>(dst, a, 5, MASK_PLACEHOLDER, 1, {});
  EXPECT_EQ(values(dst, 2, 63), Values({5, 0}));
}

KERNEL_TEST(A2, AndCountsHalvesOfWideIntegers) {
  const auto dst = ub.make<int32_t>();
  And(dst, ub.make<int32_t>({-1}), ub.make<int32_t>({0x30003}), 3);
  EXPECT_EQ(values(dst, 3), Values({0x30003, 3, 0}));
}

KERNEL_TEST(A2, RoundsTheProductOfAMultiplyAdd) {
  const auto a = ub.make<float>({1 + 0x1p-12}), dst = ub.make<float>({-1});
  MulAddDst(dst, a, a, 1);
  EXPECT_EQ(dst.GetValue(0), 0x1p-11);
}

KERNEL_TEST(A2, RoundsShiftsAndWrapsCastsOnRequest) {
  const auto dst = ub.make<int16_t>();
  ShiftRight(dst, ub.make<int16_t>({17, 15}), int16_t{5}, 2, 1, {}, true);
  EXPECT_EQ(values(dst, 2), Values({1, 0}));
  SetSaturationFlag<SaturationMode::CAST>(false);
  EXPECT_FALSE(GetSaturationFlag<SaturationMode::CAST>());
  Cast(dst, ub.make<int32_t>({0x10005}), RoundMode::CAST_NONE, 1);
  EXPECT_EQ(dst.GetValue(0), 5);
}

KERNEL_TEST(A2, Builtins) {
  const auto result = ub.make<float>();
  const auto whole = ub.make<int32_t>();
  float *a = ub.pointer(ub.make<float>({1, 5})), *b = ub.pointer(ub.make<float>({2, 4})),
        *dst = ub.pointer(result);
  uint8_t* bits = ub.pointer(ub.make<uint8_t>());
  set_mask_count();
  ::set_vector_mask(0, 66);
  vector_dup(dst, 1, 1, 1, 1, 8, 0);
  pipe_barrier(PIPE_V);
  vmla(dst, a, b, 1, 1, 1, 1, 8, 8, 8);
  pipe_barrier(PIPE_V);
  vmuls(dst, dst, 0.5, 1, 1, 1, 8, 8);
  pipe_barrier(PIPE_V);
  vconv_f322s32f(ub.pointer(whole), dst, 1, 1, 1, 8, 8);
  pipe_barrier(PIPE_ALL);
  EXPECT_EQ(values(whole, 3, 64), Values({1, 10, 0}));

  set_mask_norm();
  ::set_vector_mask(-1, -1);
  vcmp_gt(a, b, 1, 1, 1, 1, 8, 8, 8);
  vsel(dst, a, b, 1, 1, 1, 1, 8, 8, 8);
  pipe_barrier(PIPE_V);
  vcmpvs_eq(bits, dst, 5, 1, 1, 1, 8, 8);
  pipe_barrier(PIPE_ALL);
  EXPECT_EQ(values(result, 2), Values({2, 5}));
  EXPECT_EQ(bits[7], 0xAA);
}

TEST(A2, ReportsWhatItsHardwareLacks) {
  const auto expect = [](const char* text,
                         void (*body)(const LocalTensor<int32_t>&, const LocalTensor<uint8_t>&)) {
    const auto faults =
        faults_with_tensors([&](LocalTensors& ub) { body(ub.make<int32_t>(), ub.make<uint8_t>()); });
    EXPECT_TRUE(reports(faults, Rule::BadParameter, text));
  };
  expect("only with CMPMODE::EQ", [](auto& x, auto& bits) { Compare(bits, x, x, CMPMODE::LT, 64); });
  expect("multiple of 64", [](auto& x, auto& bits) { Compare(bits, x, x, CMPMODE::EQ, 8); });
  expect("scalarValue is 33", [](auto& x, auto&) { ShiftLeft(x, x, 33, 8); });
  expect("use CAST_RINT",
         [](auto& x, auto&) { Cast(x, x.template ReinterpretCast<float>(), RoundMode::CAST_NONE, 8); });
}

}  // namespace
}  // namespace belay::testing
