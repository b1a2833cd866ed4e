#include <complex>

#include "belay/numerics/loops.h"
#include "support/reference.h"
#include "support/simd_targets.h"

namespace belay::testing {
namespace {

using E = ElementType;

constexpr E kTypes[] = {E::I8,  E::I16, E::I32, E::I64,  E::U8,  E::U16,
                        E::U32, E::U64, E::F16, E::BF16, E::F32, E::F64};

// `scalar_source` names the source that is a scalar, if any.
void expect_arithmetic(Op op, const Elements (&sources)[3], Overflow overflow, unsigned scalar_source) {
  const E type = sources[0].type();
  Elements expected = sources[0];
  const auto code = [&](unsigned source, size_t i) {
    return sources[source].code(source == scalar_source ? 0 : i);
  };
  for (size_t i = 0; i < expected.size(); ++i)
    expected.set_code(i, reference(op, type, code(0, i), code(1, i), code(2, i), overflow));
  const auto source = [&](unsigned i) { return Source(sources[i].data(), i == scalar_source); };
  on_each_simd_target([&] {
    Elements actual(type, expected.size());
    arithmetic_loop(op, type, overflow)(actual.size(), actual.data(), source(0), source(1), source(2));
    EXPECT_TRUE(match(actual, expected, tolerance_of(op, type)))
        << "op " << int(op) << ", overflow " << int(overflow) << ", scalar " << scalar_source;
  });
}

TEST(Arithmetic, EveryOperationOnEveryType) {
  std::mt19937_64 random(5);
  unsigned loops = 0;
  for (const E type : kTypes) {
    const auto awkward = [&](size_t count) { return Elements::awkward(type, count, random); };
    const Elements many[] = {awkward(1201), awkward(1201), awkward(1201)};
    for (unsigned i = 0; i < kOpCount; ++i) {
      const auto op = static_cast<Op>(i);
      if (!arithmetic_loop(op, type)) continue;
      ++loops;
      expect_arithmetic(op, many, Overflow::Natural, 3);
      expect_arithmetic(op, many, Overflow::Saturate, 3);
      const size_t few = 1 + random() % 70;
      expect_arithmetic(op, {awkward(few), awkward(few), awkward(few)}, Overflow::Natural, random() % 3);
    }
  }
  EXPECT_EQ(loops, 8 * 22 + 4 * 25);
}

TEST(Arithmetic, OnComplexNumbers) {
  using Complex = std::complex<float>;
  constexpr size_t kCount = 37;
  std::mt19937_64 random(6);
  const Elements a = Elements::between(E::F32, 2 * kCount, -4, 4, random);
  const Complex b(1.5, -2);
  Elements product = a, quotient = a, sum = a, modulus(E::F32, kCount), actual = a;
  for (size_t i = 0; i < kCount; ++i) {
    const Complex x(a[2 * i], a[2 * i + 1]);
    reinterpret_cast<Complex*>(product.data())[i] = x * b;
    reinterpret_cast<Complex*>(quotient.data())[i] = x / b;
    reinterpret_cast<Complex*>(sum.data())[i] = x + b;
    modulus.set(i, std::abs(x));
  }
  on_each_simd_target([&] {
    for (const auto& [op, expected] :
         {std::pair(Op::Mul, product), {Op::Div, quotient}, {Op::Add, sum}, {Op::Abs, modulus}}) {
      arithmetic_loop(op, E::C64)(kCount, actual.data(), a.data(), scalar(&b));
      EXPECT_TRUE(match(actual, expected, 0, 1e-6)) << "op " << int(op);
    }
  });
}

TEST(Compare, WritesABitForEachPairAndSelectReadsThem) {
  constexpr size_t kCount = 333;
  std::mt19937_64 random(7);
  for (const E type : kTypes) {
    const Elements a = Elements::awkward(type, kCount, random);
    Elements b = Elements::awkward(type, kCount, random);
    for (size_t i = 0; i < kCount; i += 5) b.set_code(i, a.code(i));
    for (unsigned k = 0; k < kComparisonCount; ++k) {
      const auto comparison = static_cast<Comparison>(k);
      std::vector<uint8_t> expected_bits(kCount / 8 + 1, 0xFF);
      Elements expected = a, actual = a;
      for (size_t i = 0; i < kCount; ++i) {
        if (reference(comparison, a[i], b[i])) continue;
        expected_bits[i / 8] ^= 1 << i % 8;
        expected.set_code(i, b.code(i));
      }
      on_each_simd_target([&] {
        std::vector<uint8_t> bits(expected_bits.size(), 0xFF);
        compare_loop(comparison, type)(kCount, bits.data(), a.data(), b.data());
        EXPECT_EQ(bits, expected_bits) << name_of(type) << ", comparison " << k;
        select_loop(type)(kCount, actual.data(), a.data(), b.data(), bits.data());
        EXPECT_TRUE(match(actual, expected));
      });
    }
  }
}

}  // namespace
}  // namespace belay::testing
