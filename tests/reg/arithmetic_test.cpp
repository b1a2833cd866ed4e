// Inlined arithmetic is held against the numerics layer, which defines it.

#include <cmath>

#include "reg/helpers.h"

namespace belay::testing {
namespace {

constexpr int kRounds = 40;

// Compares elements bit for bit, except that any NaN is as good as another.
void expect_same(ElementType type, size_t count, const void* actual, const void* expected, const char* what) {
  const size_t bytes = bytes_of(type);
  for (size_t i = 0; i < count; ++i) {
    uint64_t a = 0, b = 0;
    std::memcpy(&a, static_cast<const char*>(actual) + i * bytes, bytes);
    std::memcpy(&b, static_cast<const char*>(expected) + i * bytes, bytes);
    if (!is_integer(type) && std::isnan(decode_float(type, a)) && std::isnan(decode_float(type, b))) continue;
    ASSERT_EQ(a, b) << what << ", " << name_of(type) << ", lane " << i;
  }
}

template <Op op, class T>
void check_operation() {
  using Bits = reg::Bits<RegTensor<T>>;
  for (int round = 0; round < kRounds; ++round) {
    Bits in[3], expected;
    randomise(in, sizeof(in));
    if (op == Op::ShiftLeft || op == Op::ShiftRight) in[1] &= 16 * sizeof(T) - 1;
    const Bits actual = reg::compute<op, T>(in[0], in[1], in[2]);
    arithmetic_loop(op, element_type_of<T>)(256 / sizeof(T), &expected, &in[0], &in[1], &in[2]);
    expect_same(element_type_of<T>, 256 / sizeof(T), &actual, &expected, __PRETTY_FUNCTION__);
  }
}

template <class T, Op... ops>
void check_operations() {
  (check_operation<ops, T>(), ...);
}

TEST(RegArithmetic, AgreesWithTheNumericsLayer) {
  using enum Op;
  check_operations<float, Abs, Neg, Relu, Sqrt, Add, Sub, Mul, Div, Max, Min, LeakyRelu, AbsSub, MulAdd>();
  check_operations<half, Neg, Add, Div, Max>();
  check_operations<bfloat16_t, Sub, Mul>();
  check_operations<int32_t, Abs, Relu, Mul, Max, ShiftLeft, ShiftRight, MulAdd>();
  check_operations<uint16_t, Min, Sub, ShiftRight, Xor>();
  check_operations<int8_t, Neg, Add, Max>();
  check_operations<int64_t, Mul, Min, ShiftRight>();
}

template <class To, class From, Rounding rounding = Rounding::NearestEven>
void check_conversion() {
  constexpr int N = 64;
  using Out = reg::Unsigned<sizeof(To)>;
  constexpr bool kWidensIntegers =
      std::is_integral_v<To> && std::is_integral_v<From> && sizeof(To) > sizeof(From);
  for (int round = 0; round < kRounds; ++round) {
    const Overflow overflow = round % 2 || kWidensIntegers ? Overflow::Saturate : Overflow::Natural;
    reg::Vec<reg::Unsigned<sizeof(From)>, N> in;
    randomise(&in, sizeof(in));
    if constexpr (std::is_same_v<From, float>) {
      if (round % 4 > 1) in = reg::encoded<float>(reg::cast_to<float>(in % 1000) / 4 - 125);
    }
    const auto actual = reg::converted<To, From, rounding, Out>(in, overflow);
    Out expected[N];
    convert_loop(element_type_of<To>, element_type_of<From>, rounding, overflow)(N, expected, &in);
    expect_same(element_type_of<To>, N, &actual, expected, __PRETTY_FUNCTION__);
  }
}

TEST(RegCast, AgreesWithTheNumericsLayer) {
  check_conversion<half, float>();
  check_conversion<bfloat16_t, float>();
  check_conversion<float, bfloat16_t>();
  check_conversion<half, int16_t>();
  check_conversion<float, int64_t>();
  check_conversion<int32_t, float>();
  check_conversion<int32_t, float, Rounding::NearestAway>();
  check_conversion<int16_t, float, Rounding::Floor>();
  check_conversion<uint8_t, half, Rounding::Ceil>();
  check_conversion<int8_t, half, Rounding::Truncate>();
  check_conversion<uint8_t, int32_t>();
  check_conversion<int16_t, uint32_t>();
  check_conversion<uint32_t, int16_t>();
}

constexpr CastTrait kSecond = {RegLayout::ONE, SatMode::NO_SAT, MaskMergeMode::ZEROING,
                               AscendC::RoundMode::CAST_RINT};
constexpr CastTrait kFourth = {RegLayout::THREE, SatMode::NO_SAT, MaskMergeMode::ZEROING,
                               AscendC::RoundMode::UNKNOWN};

TEST(RegCast, PlacesNarrowElementsByLayoutAndMasksBySource) {
  run_kernel({}, [] {
    MaskReg mask = random_mask();
    auto bytes = random_register<int8_t>();
    RegTensor<int32_t> words;
    Cast<int32_t, int8_t, kFourth>(words, bytes, mask);
    EXPECT_EQ(lanes<int32_t>(words), tabulate<int32_t>([&](size_t i) {
                return is_on<int8_t>(mask, 4 * i + 3) ? lanes<int8_t>(bytes)[4 * i + 3] : 0;
              }));

    RegTensor<int16_t> shorts;
    Cast<int16_t, int32_t, kSecond>(shorts, words, mask);
    EXPECT_EQ(lanes<int16_t>(shorts), tabulate<int16_t>([&](size_t i) {
                return i % 2 && is_on<int32_t>(mask, i / 2) ? lanes<int32_t>(words)[i / 2] : 0;
              }));

    auto nibbles = random_register<int4x2_t>();
    Cast<int16_t, int4x2_t, kSecond>(shorts, nibbles, mask);
    EXPECT_EQ(lanes<int16_t>(shorts), tabulate<int16_t>([&](size_t i) {
                const size_t byte = i / 2 * 4 + 1;
                return is_on<int8_t>(mask, byte) ? int{Int4(lanes<uint8_t>(nibbles)[byte] >> i % 2 * 4)} : 0;
              }));
  });
}

TEST(RegCast, LetsTheInstructionChooseSaturationOnlyWhenTheControlRegisterSaysSo) {
  run_kernel({}, [] {
    MaskReg all = CreateMask<int32_t>();
    RegTensor<int32_t> wide;
    RegTensor<uint8_t> narrow;
    Duplicate(wide, 257);
    Cast<uint8_t, int32_t, kFourth>(narrow, wide, all);
    EXPECT_EQ(lanes<uint8_t>(narrow)[3], 255);
    control_register("test").set_field(60, 60, 0);
    Cast<uint8_t, int32_t, kFourth>(narrow, wide, all);
    EXPECT_EQ(lanes<uint8_t>(narrow)[3], 1);
  });
}

TEST(RegArithmetic, ZeroesOrKeepsInactiveLanes) {
  MaskReg mask = random_mask();
  auto a = random_register<uint16_t>(), zeroed = random_register<uint16_t>(), merged = zeroed;
  const auto x = lanes<uint16_t>(a), before = lanes<uint16_t>(merged);
  Adds(zeroed, a, 7, mask);
  Add<uint16_t, MaskMergeMode::MERGING>(merged, a, a, mask);
  EXPECT_EQ(lanes<uint16_t>(zeroed),
            tabulate<uint16_t>([&](size_t i) { return is_on<uint16_t>(mask, i) ? x[i] + 7 : 0; }));
  EXPECT_EQ(lanes<uint16_t>(merged),
            tabulate<uint16_t>([&](size_t i) { return is_on<uint16_t>(mask, i) ? 2 * x[i] : before[i]; }));
}

TEST(RegArithmetic, KeepsSubnormalsOnlyOnRequest) {
  static constexpr DivSpecificMode kKeep = {MaskMergeMode::ZEROING, false,
                                            AscendC::DivAlgo::PRECISION_1ULP_FTZ_FALSE};
  MaskReg all = CreateMask<float>();
  RegTensor<float> tiny, four, quotient;
  Duplicate(tiny, -0x1p-126f);
  Duplicate(four, 4);
  Div(quotient, tiny, four, all);
  EXPECT_EQ(lanes<uint32_t>(quotient)[5], 0x80000000);
  Div<float, &kKeep>(quotient, tiny, four, all);
  EXPECT_EQ(lanes<float>(quotient)[5], -0x1p-128f);
}

TEST(RegArithmetic, SurvivesIntegerDivisionByZeroInUnusedLanes) {
  MaskReg first = CreateMask<int32_t, MaskPattern::VL1>();
  RegTensor<int32_t> x, y;
  Duplicate(x, -7);
  Duplicate(y, 2, first);
  Div(x, x, y, first);
  EXPECT_EQ(lanes<int32_t>(x), Lanes<int32_t>{-3});
}

TEST(RegArithmetic, CarriesBetweenTheHalvesOfAPair) {
  auto a = random_register<uint64_t, RegTraitNumTwo>(), b = random_register<uint64_t, RegTraitNumTwo>(),
       whole = a, halves = a;
  const auto part = [](auto& pair, int i) -> auto& {
    return reinterpret_cast<RegTensor<uint32_t>&>(pair.reg[i]);
  };
  MaskReg all = CreateMask<uint64_t, MaskPattern::ALL, RegTraitNumTwo>(), carry;
  Add(whole, a, b, all);
  Add(carry, part(halves, 0), part(a, 0), part(b, 0), all);
  AddC(carry, part(halves, 1), part(a, 1), part(b, 1), carry, all);
  EXPECT_EQ(lanes<uint32_t>(whole), lanes<uint32_t>(halves));
  Sub(carry, part(halves, 0), part(whole, 0), part(b, 0), all);
  SubC(carry, part(halves, 1), part(whole, 1), part(b, 1), carry, all);
  EXPECT_EQ(lanes<uint32_t>(halves), lanes<uint32_t>(a));
}

TEST(RegArithmetic, ComputesOnComplexNumbers) {
  MaskReg all = CreateMask<complex64>();
  RegTensor<complex64> a, b, product;
  RegTensor<float> modulus;
  Duplicate(a, complex64(3, 4));
  Duplicate(b, complex64(1, -2));
  Mul(product, a, b, all);
  EXPECT_EQ(lanes<complex64>(product)[31], complex64(11, -2));
  Div(product, product, b, all);
  Abs(modulus, product, all);
  EXPECT_EQ(lanes<float>(modulus), tabulate<float>([](size_t i) { return i < 32 ? 5 : 0; }));
}

TEST(RegArithmetic, ComputesCompoundInstructions) {
  MaskReg all = CreateMask<uint8_t>(), less;
  RegTensor<half> counted, one;
  RegTensor<float> result;
  Arange<half, IndexOrder::DECREASE_ORDER>(counted, -126);
  Duplicate(one, 1);
  ExpSub<float, half, RegLayout::ONE>(result, counted, one, all);
  EXPECT_FLOAT_EQ(lanes<float>(result)[1], std::exp(-3.0f));
  Log2(result, result, all);
  EXPECT_FLOAT_EQ(lanes<float>(result)[0], -1 / std::log(2.0f));
  Compares<half, AscendC::CMPMODE::LT>(less, counted, -1, all);
  EXPECT_EQ(lanes<uint16_t>(less), tabulate<uint16_t>([](size_t i) { return i > 2; }));

  auto a = random_register<int32_t>(), b = random_register<int32_t>(), low = a, high = a;
  Mull(low, high, a, b, all);
  EXPECT_EQ(lanes<int32_t>(high), tabulate<int32_t>([&](size_t i) {
              return int64_t{lanes<int32_t>(a)[i]} * lanes<int32_t>(b)[i] >> 32;
            }));
}

}  // namespace
}  // namespace belay::testing
