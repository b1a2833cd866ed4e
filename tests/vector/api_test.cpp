// The vendor's names and overloads that both architectures have.

#include <cmath>

#include "support/local_tensors.h"

using namespace AscendC;

namespace belay::testing {
namespace {

// Calls an instruction by count, by leading mask and by bit mask, each on four lanes.
#define EXPECT_EVERY_FORM(T, expected, Name, ...)                         \
  for (int form = 0; form < 3; ++form) {                                  \
    const auto dst = ub.make<T>({1});                                     \
    uint64_t four_lanes[2] = {0xF, 0};                                    \
    if (form == 0) Name(dst, __VA_ARGS__, 4);                             \
    if (form == 1) Name(dst, __VA_ARGS__, 4, 1, {});                      \
    if (form == 2) Name(dst, __VA_ARGS__, four_lanes, 1, {});             \
    EXPECT_EQ(values(dst, 4), Values expected) << #Name " form " << form; \
    EXPECT_EQ(values(dst, 1, 4), Values{1}) << #Name " form " << form;    \
  }

KERNEL_TEST(Vector, Arithmetic) {
  const auto a = ub.make<float>({-4, 1, 4, 16}), b = ub.make<float>({2, -2, 8, 4});
  const auto positive = ub.make<half>({0.25, 1, 4, 16}), ones = ub.make<half>({1}),
             zeros = ub.make<half>({0});
  EXPECT_EVERY_FORM(float, ({4, 1, 4, 16}), Abs, a);
  EXPECT_EVERY_FORM(float, ({0, 1, 4, 16}), Relu, a);
  EXPECT_EVERY_FORM(half, ({1, 1, 1, 1}), Exp, zeros);
  EXPECT_EVERY_FORM(half, ({0, 0, 0, 0}), Ln, ones);
  EXPECT_EVERY_FORM(half, ({0.5, 1, 2, 4}), Sqrt, positive);
  EXPECT_EVERY_FORM(half, ({2, 1, 0.5, 0.25}), Rsqrt, positive);
  EXPECT_EVERY_FORM(half, ({4, 1, 0.25, 0.0625}), Reciprocal, positive);
  EXPECT_EVERY_FORM(float, ({-2, -1, 12, 20}), Add, a, b);
  EXPECT_EVERY_FORM(float, ({-6, 3, -4, 12}), Sub, a, b);
  EXPECT_EVERY_FORM(float, ({-8, -2, 32, 64}), Mul, a, b);
  EXPECT_EVERY_FORM(float, ({-2, -0.5, 0.5, 4}), Div, a, b);
  EXPECT_EVERY_FORM(float, ({2, 1, 8, 16}), Max, a, b);
  EXPECT_EVERY_FORM(float, ({-4, -2, 4, 4}), Min, a, b);
  EXPECT_EVERY_FORM(float, ({-2, 3, 6, 18}), Adds, a, 2.0f);
  EXPECT_EVERY_FORM(float, ({-8, 2, 8, 32}), Muls<float>, a, 2);
  EXPECT_EVERY_FORM(float, ({2, 2, 4, 16}), Maxs, a, 2.0f);
  EXPECT_EVERY_FORM(float, ({-4, 1, 2, 2}), Mins, a, 2.0f);
  EXPECT_EVERY_FORM(float, ({-2, 1, 4, 16}), LeakyRelu, a, 0.5f);
}

KERNEL_TEST(Vector, Logic) {
  const auto a = ub.make<int16_t>({12, -1, 5, -8}), b = ub.make<int16_t>({10, 3, 2, 1});
  EXPECT_EVERY_FORM(int16_t, ({-13, 0, -6, 7}), Not, a);
  EXPECT_EVERY_FORM(int16_t, ({8, 3, 0, 0}), And, a, b);
  EXPECT_EVERY_FORM(int16_t, ({14, -1, 7, -7}), Or, a, b);
  EXPECT_EVERY_FORM(int16_t, ({24, -2, 10, -16}), ShiftLeft, a, int16_t{1});
  EXPECT_EVERY_FORM(int16_t, ({6, -1, 2, -4}), ShiftRight, a, int16_t{1});
}

KERNEL_TEST(Vector, Compound) {
  const auto a = ub.make<half>({-4, 1, 4, 100}), b = ub.make<half>({2, -2, 8, 50});
  EXPECT_EVERY_FORM(half, ({0, 0, 12, 150}), AddRelu, a, b);
  EXPECT_EVERY_FORM(half, ({0, 3, 0, 50}), SubRelu, a, b);
  EXPECT_EVERY_FORM(int8_t, ({0, 0, 12, 127}), AddReluCast, a, b);
  EXPECT_EVERY_FORM(int8_t, ({0, 3, 0, 50}), SubReluCast, a, b);
  EXPECT_EVERY_FORM(uint8_t, ({0, 0, 32, 255}), MulCast, a, b);
  EXPECT_EVERY_FORM(float, ({-7, -1, 33, 5001}), MulAddDst, a, b);
  EXPECT_EVERY_FORM(half, ({-2, -1, 12, 150}), FusedMulAdd, a, b);
  EXPECT_EVERY_FORM(half, ({0, 0, 12, 150}), MulAddRelu, a, b);
  EXPECT_EVERY_FORM(float, ({-7, 3, 9, 201}), Axpy, a, half(2));
  const auto large = ub.make<int16_t>({32767, -32768, 3, 4});
  EXPECT_EVERY_FORM(int8_t, ({127, 0, 6, 8}), AddReluCast, large, large);
}

KERNEL_TEST(Vector, Casts) {
  const auto a = ub.make<float>({0.5, 1.5, -2.5, 1e10});
  EXPECT_EVERY_FORM(int32_t, ({0, 2, -2, INT32_MAX}), Cast, a, RoundMode::CAST_RINT);
  EXPECT_EVERY_FORM(int32_t, ({1, 2, -3, INT32_MAX}), Cast, a, RoundMode::CAST_ROUND);
  EXPECT_EVERY_FORM(float, ({0, 1, -3, 1e10}), Cast, a, RoundMode::CAST_FLOOR);
  EXPECT_EVERY_FORM(half, ({0.5, 1.5, -2.5, INFINITY}), Cast, a, RoundMode::CAST_NONE);
  const auto sums = ub.make<int32_t>({200000, -8, 2, 0});
  SetDeqScale(half(0.25));
  EXPECT_EVERY_FORM(half, ({49984, -2, 0.5, 0}), Cast, sums, RoundMode::CAST_NONE);
  EXPECT_EVERY_FORM(half, ({49984, -2, 0.5, 0}), CastDequant, sums);
  EXPECT_EVERY_FORM(half, ({INFINITY, 0, 1, 0}), AddDeqRelu, sums, sums);
}

KERNEL_TEST(Vector, DequantisesIntoHalfBlocks) {
  const auto source = ub.make<int16_t>({10, -1000});
  const auto dst = ub.make<int8_t>({1});
  SetDeqScale(0.5f, -3, true);
  CastDequant<int8_t, int16_t, false, true>(dst, source, 32);
  EXPECT_EQ(values(dst, 4, 14), Values({1, 1, 2, -128}));
  EXPECT_EQ(values(dst, 4, 62), Values({2, -128, 1, 1}));

  VdeqInfo info;
  for (int i = 0; i < VDEQ_TENSOR_SIZE; ++i) info.vdeqScale[i] = static_cast<float>(i);
  const auto bytes = ub.make<uint8_t>({1});
  SetDeqScale(ub.make<uint64_t>({0}, 16), info);
  CastDequant<uint8_t, int16_t, true, false>(bytes, source, 16);
  EXPECT_EQ(values(bytes, 5, 12), Values({120, 0, 140, 0, 1}));
}

KERNEL_TEST(Vector, ComparesAndSelects) {
  const auto a = ub.make<float>({1, 5, 3, NAN}), b = ub.make<float>({2, 4, 3, 0});
  const auto bits = ub.make<uint8_t>();
  Compare(bits, a, b, CMPMODE::GE, 64);
  EXPECT_EQ(bits.GetValue(7), 0x66);
  EXPECT_EVERY_FORM(float, ({2, 5, 3, 0}), Select, bits, a, b, SELMODE::VSEL_TENSOR_TENSOR_MODE);
  CompareScalar(bits, a, 3.0f, CMPMODE::LT, 64);
  EXPECT_EVERY_FORM(float, ({1, 9, 9, 9}), Select, bits, a, 9.0f, SELMODE::VSEL_TENSOR_SCALAR_MODE);
  Compares(bits, a, 3.0f, CMPMODE::NE, 64, 1, {});
  EXPECT_EQ(bits.GetValue(0), kIsA2 ? 0x33 : 0xBB);
}

KERNEL_TEST(Vector, SelectsThroughTheCompareRegister) {
  const auto a = ub.make<float>({1, 5}), b = ub.make<float>({2, 4}), dst = ub.make<float>();
  const auto bits = ub.make<uint8_t>();
  Compare(a, b, CMPMODE::LT, 64, {});
  Select<float, SELMODE::VSEL_CMPMASK_SPR>(dst, a, b, 2, {});
  EXPECT_EQ(values(dst, 2, 126), Values({1, 4}));
  GetCmpMask(bits);
  EXPECT_EQ(values(bits, 2, 7), Values({0x55, 0}));

  SetCmpMask(ub.make<float>({9}));
  Select(dst, bits, a, 1, {});
  EXPECT_EQ(values(dst, 2), Values({1, 9}));
  SetCmpMask(ub.make<uint32_t>({static_cast<double>(local_offset(bits.region().data))}));
  Select<float, SELMODE::VSEL_TENSOR_TENSOR_MODE>(dst, b, a, 1, {});
  EXPECT_EQ(values(dst, 2), Values({2, 5}));
}

KERNEL_TEST(Vector, Fills) {
  const auto dst = ub.make<half>();
  Duplicate(dst, half(2), 3);
  EXPECT_EQ(values(dst, 4), Values({2, 2, 2, 0}));
  Duplicate(dst, half(3), 17, 1, 2, 8);
  EXPECT_EQ(values(dst, 3, 31), Values({0, 3, 0}));
  CreateVecIndex(dst, half(-1.5), 3);
  EXPECT_EQ(values(dst, 4), Values({-1.5, -0.5, 0.5, 3}));
}

KERNEL_TEST(Vector, OperatorsCoverTheWholeDestination) {
  const auto a = ub.make<float>({6}), b = ub.make<float>({2});
  auto dst = ub.make<float>();
  dst = a / b;
  dst = dst - b;
  EXPECT_EQ(dst.GetValue(255), 1);
  auto bits = ub.make<uint8_t>({0}, 32);
  bits = a > b;
  EXPECT_EQ(bits.GetValue(31), 0xFF);
}

KERNEL_TEST(Vector, ObeysTheMaskRegisters) {
  const auto a = ub.make<float>({1}), dst = ub.make<float>();
  SetVectorMask<float>(0, 0b101);
  Adds<float, false>(dst, a, 1, MASK_PLACEHOLDER, 2, {});
  EXPECT_EQ(values(dst, 4, 64), Values({2, 0, 2, 0}));
  SetMaskCount();
  SetVectorMask<float, MaskMode::COUNTER>(130);
  Add<float, false>(dst, a, dst, MASK_PLACEHOLDER, 1, {});
  EXPECT_EQ(values(dst, 3, 128), Values({1, 1, 0}));
  SetMaskNorm();
  ResetMask();
  Muls<float, false>(dst, a, 7, MASK_PLACEHOLDER, 1, {});
  EXPECT_EQ(values(dst, 2, 63), Values({7, 3}));
}

KERNEL_TEST(Vector, SaturatesHalvesOnRequest) {
  const auto a = ub.make<half>({60000, NAN}), dst = ub.make<half>();
  Add(dst, a, a, 2);
  EXPECT_EQ(values(dst, 1), Values{INFINITY});
  SetCtrlSpr<48, 48>(0);
  EXPECT_EQ((GetCtrlSpr<48, 48>()), 0);
  Add(dst, a, a, 2);
  EXPECT_EQ(values(dst, 2), Values({65504, 0}));
  AscendCUtils::SetOverflow(1);
  Add(dst, a, a, 2);
  EXPECT_EQ(values(dst, 1), Values{INFINITY});
}

KERNEL_TEST(Vector, KeepsItsArgumentsWhileThePipeWaits) {
  const auto a = ub.make<float>({1}), dst = ub.make<float>();
  WaitFlag<HardEvent::MTE2_V>(EVENT_ID0);
  Adds(dst, a, 2.0f, 64);
  Muls(dst, dst, 5.0f, 1, 1, {});
  SetFlag<HardEvent::MTE2_V>(EVENT_ID0);
  EXPECT_EQ(values(dst, 2), Values({15, 3}));
}

TEST(Vector, ReportsBadParameters) {
  const auto expect = [](Rule rule, const char* text, void (*body)(const LocalTensor<float>&)) {
    EXPECT_TRUE(reports(faults_with_tensors([&](LocalTensors& ub) { body(ub.make<float>()); }), rule, text));
  };
  expect(Rule::BadParameter, "count is -1", [](auto& x) { Abs(x, x, -1); });
  expect(Rule::BadParameter, "must be in UB",
         [](auto& x) { Abs(x, LocalTensor<float>(TPosition::A1, 0, 8), 8); });
  expect(Rule::BadParameter, "counter mode", [](auto& x) {
    SetMaskCount();
    Abs<float, false>(x, x, MASK_PLACEHOLDER, 1, {});
  });
  expect(Rule::BadParameter, "CAST_ODD does not convert float to int32_t",
         [](auto& x) { Cast(x.template ReinterpretCast<int32_t>(), x, RoundMode::CAST_ODD, 8); });
  expect(Rule::OutOfBounds, "dst", [](auto& x) { Duplicate(x, 0.0f, 64, 5, 1, 8); });
  expect(Rule::Misaligned, "src", [](auto& x) { Abs(x[128], x[1], 8); });
}

}  // namespace
}  // namespace belay::testing
