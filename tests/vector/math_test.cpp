// The elementwise routines of the high-level library: that each name and overload reaches the right function.

#include <cmath>

#include "support/local_tensors.h"
#include "tiling/tiling_api.h"

using namespace AscendC;

namespace belay::testing {
namespace {

#define EXPECT_ROUTINE(T, expected, Name, ...)                                    \
  {                                                                               \
    const auto dst = ub.make<T>({7}, 32);                                         \
    Name(dst, __VA_ARGS__);                                                       \
    EXPECT_NEAR(values(dst, 1)[0], expected, 1e-3 * std::abs(expected)) << #Name; \
  }

KERNEL_TEST(Math, FunctionsOfOneSource) {
  const auto x = ub.make<half>({0.75}, 32), y = ub.make<half>({-2.5}, 32), z = ub.make<half>({3}, 32);
  EXPECT_ROUTINE(half, std::acos(0.75), Acos, x);
  EXPECT_ROUTINE(half, std::acosh(3), Acosh, z);
  EXPECT_ROUTINE(half, std::asin(0.75), Asin, x);
  EXPECT_ROUTINE(half, std::asinh(0.75), Asinh, x);
  EXPECT_ROUTINE(half, std::atan(0.75), Atan, x);
  EXPECT_ROUTINE(half, std::atanh(0.75), Atanh, x);
  EXPECT_ROUTINE(half, std::cos(0.75), Cos, x);
  EXPECT_ROUTINE(half, std::cosh(0.75), Cosh, x);
  EXPECT_ROUTINE(half, 0.922784, Digamma, z, 1);
  EXPECT_ROUTINE(half, std::erf(0.75), Erf, x);
  EXPECT_ROUTINE(half, std::erfc(0.75), Erfc, x);
  EXPECT_ROUTINE(half, std::exp(0.75), (Exp<half, 10>), x, 1);
  EXPECT_ROUTINE(half, std::log(2), Lgamma, z, 1);
  EXPECT_ROUTINE(half, std::log(3), Log, z);
  EXPECT_ROUTINE(half, std::log2(3), Log2, z);
  EXPECT_ROUTINE(half, std::log10(3), Log10, z);
  EXPECT_ROUTINE(half, std::sin(0.75), Sin, x);
  EXPECT_ROUTINE(half, std::sinh(0.75), Sinh, x);
  EXPECT_ROUTINE(half, std::tan(0.75), Tan, x);
  EXPECT_ROUTINE(half, std::tanh(0.75), Tanh, x);
  EXPECT_ROUTINE(half, -1, Sign, y);
  EXPECT_ROUTINE(half, -0.5, Frac, y);
  EXPECT_ROUTINE(half, 1, Ceil, x, 1);
  EXPECT_ROUTINE(half, -3, Floor, y, 1);
  EXPECT_ROUTINE(half, 0, Trunc, x);
  EXPECT_ROUTINE(half, -2, Round, y, 1);
}

KERNEL_TEST(Math, FunctionsOfSeveralSources) {
  const auto a = ub.make<float>({-3}, 32), b = ub.make<float>({2}, 32);
  const auto space = ub.make<uint8_t>();
  EXPECT_ROUTINE(float, -1, Fmod, a, b, space);
  EXPECT_ROUTINE(float, 9, Power, a, b);
  EXPECT_ROUTINE(float, -27, Power, a, 3.0f, 1);
  EXPECT_ROUTINE(float, 0.125, Power, 2.0f, a, space);
  EXPECT_ROUTINE(int32_t, 1162261467, Power, ub.make<int32_t>({3}), 19, space, 1);
  EXPECT_ROUTINE(int16_t, 6, Xor, ub.make<int16_t>({3}), ub.make<int16_t>({5}), 1);
  EXPECT_ROUTINE(float, 1, ClampMax, b, space, 1.0f, 1);
  EXPECT_ROUTINE(float, 1, ClampMin, a, 1.0f, 1);
  EXPECT_ROUTINE(float, 13, Axpy, ub.make<half>({2}), half(3), space, 1);
}

KERNEL_TEST(Math, Activations) {
  const auto x = ub.make<float>({-1.251}, 32), three = ub.make<float>({3}, 32);
  EXPECT_ROUTINE(float, 0.222527, Sigmoid, x);
  EXPECT_ROUTINE(float, -0.278381, Silu, x, 1);
  EXPECT_ROUTINE(float, -0.094723, Swish, x, 1, 2.0f);
  EXPECT_ROUTINE(float, -0.132160, Gelu, x, 1);
  EXPECT_ROUTINE(float, -0.132971, (FasterGelu<float, true, false>), x, 1);
  EXPECT_ROUTINE(float, -0.141299, FasterGeluV2, x, 1);
  EXPECT_ROUTINE(float, 3 * -0.132160, GeGLU, three, x);
  EXPECT_ROUTINE(float, 3 * -0.094723, SwiGLU, three, x, 2.0f);
  EXPECT_ROUTINE(float, 0, ReGlu, three, x, 1);
}

KERNEL_TEST(Math, CoversTheCountOrElseTheSource) {
  const auto zeros = ub.make<float>({0}, 16), dst = ub.make<float>({7});
  uint32_t most = 0, least = 0;
  GetCosMaxMinTmpSize(ge::Shape({16}), sizeof(float), false, most, least);
  Cos(dst, zeros, ub.make<uint8_t>({0}, least), 3);
  EXPECT_EQ(values(dst, 2, 2), Values({1, 7}));
  Cos(dst, zeros);
  EXPECT_EQ(values(dst, 2, 15), Values({1, 7}));
}

#if __NPU_ARCH__ == 3510

KERNEL_TEST(Math, RoutinesOfThe950) {
  const auto a = ub.make<half>({3}, 32), b = ub.make<half>({4}, 32), zero = ub.make<half>({0}, 32);
  const auto odd = ub.make<half>({INFINITY}, 32), cosine = ub.make<half>();
  const auto five = ub.make<int64_t>({5}), six = ub.make<int64_t>({6});
  EXPECT_ROUTINE(half, 5, Hypot, a, b);
  EXPECT_ROUTINE(half, 15, Fma, a, b, a, 1);
  EXPECT_ROUTINE(half, 3.5, Clamp, b, a, 3.5, 1);
  EXPECT_ROUTINE(half, 2, Rint, ub.make<half>({2.5}), 1);
  EXPECT_ROUTINE(half, 3, Where, a, 9, ub.make<bool>({1}), 1);
  EXPECT_ROUTINE(half, 9, Where, a, 9, ub.make<bool>({0}), 1);
  EXPECT_ROUTINE(half, std::sin(3), SinCos, cosine, a, 1);
  EXPECT_NEAR(values(cosine, 1)[0], std::cos(3), 1e-3);
  EXPECT_ROUTINE(half, 1, IsInf, odd, 1);
  EXPECT_ROUTINE(bool, 0, IsNan, odd, 1);
  EXPECT_ROUTINE(bool, 0, IsFinite, odd, 1);
  EXPECT_ROUTINE(int64_t, 4, BitwiseAnd, five, six, 1);
  EXPECT_ROUTINE(int64_t, 7, BitwiseOr, five, six, 1);
  EXPECT_ROUTINE(int64_t, 3, BitwiseXor, five, six, 1);
  EXPECT_ROUTINE(int64_t, -6, BitwiseNot, five, 1);
  EXPECT_ROUTINE(bool, 0, LogicalAnd, a, zero, 1);
  EXPECT_ROUTINE(bool, 1, LogicalOr, a, zero, 1);
  EXPECT_ROUTINE(bool, 0, LogicalXor, five, six, 1);
  EXPECT_ROUTINE(bool, 0, LogicalNot, a, 1);
  EXPECT_ROUTINE(bool, 0, LogicalAnds, 0, a, 1);
  EXPECT_ROUTINE(bool, 0, LogicalOrs, zero, zero[5], 1);
}

#else

TEST(Math, WarnsOfWorkingInPlace) {
  const auto faults = faults_with_tensors([](LocalTensors& ub) {
    const auto x = ub.make<float>();
    Gelu(x, x, 8);
    Erf(x, x, 8);
  });
  ASSERT_TRUE(reports(faults, Rule::BadParameter, "Erf: dst is also a source"));
  EXPECT_EQ(faults.size(), 1);
  EXPECT_EQ(faults[0].severity, Severity::Warning);
}

#endif

}  // namespace
}  // namespace belay::testing
