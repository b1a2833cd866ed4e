#include "belay/support/arithmetic.h"
#include "matrices.h"
#include "numerics/matrix/requantize.h"
#include "support/elements.h"
#include "support/simd_targets.h"

namespace belay::testing {
namespace {

using E = ElementType;

// Every arrangement that a matrix of up to 64 by 64 can have.
std::vector<MatrixLayout> layouts_for(E type) {
  const uint32_t width = fractal_columns(type);
  std::vector<MatrixLayout> layouts{MatrixLayout::row_major(70), MatrixLayout::strips(width, 64 * width),
                                    MatrixLayout::bands(width, 16 * 64)};
  for (int i = 0; i < 3; ++i) layouts.push_back(layouts[i].transposed());
  return layouts;
}

TEST(Matrix, CopiesFollowTheIndexFormulaAndTouchNothingElse) {
  std::mt19937_64 random(1);
  for (E type : {E::I4, E::I8, E::I16, E::I32}) {
    for (const MatrixLayout& from : layouts_for(type)) {
      for (const MatrixLayout& to : layouts_for(type)) {
        const int rows = 1 + random() % 64, columns = 1 + random() % 64;
        Elements source = Elements::between(type, 70 * 64, -7, 7, random), actual(type, 70 * 64),
                 expected = actual;
        for (int row = 0; row < rows; ++row)
          for (int column = 0; column < columns; ++column)
            expected.set_code(to(row, column), source.code(from(row, column)));
        copy_matrix({actual.data(), type, to}, {source.data(), type, from}, rows, columns);
        ASSERT_TRUE(match(actual, expected)) << name_of(type) << " " << rows << "x" << columns;
      }
    }
  }
}

// Products have one more target than other loops, which is the default where the CPU has it.
template <class Body>
void on_each_product_target(const Body& body) {
  body();
  on_each_simd_target(body);
}

struct Outcome {
  Elements sums;
  Sums view;

  Outcome(E factor, int m, int n)
      : sums(sum_type(factor), round_up(m, 16) * round_up(n, 16)),
        view{sums.data(), sums.type(), round_up(m, 16)} {}
  double operator()(int row, int column) const { return sums[view.layout()(row, column)]; }
};

TEST(Product, MatchesDoublesForEveryTypeAcrossPanels) {
  std::mt19937_64 random(2);
  const int shapes[][3] = {{1, 1, 1}, {9, 50, 33}, {258, 18, 130}, {3, 402, 20}, {17, 64, 300}, {2, 17, 700}};
  for (E type : {E::F16, E::BF16, E::F32, E::I8, E::I4, E::F8E4M3, E::HiF8, E::F4E2M1}) {
    for (const auto [m, n, k] : shapes) {
      const double limit = type == E::I8 ? 127 : 6;
      Elements a = Elements::between(type, m * k, -limit, limit, random),
               b = Elements::between(type, k * n, -limit, limit, random);
      Elements bias = Elements::between(sum_type(type), n, -9, 9, random);
      std::vector<double> left(a.size()), right(b.size());
      for (size_t i = 0; i < a.size(); ++i) left[i] = a[i];
      for (size_t i = 0; i < b.size(); ++i) right[i] = b[i];
      const auto expected = plain_product(m, n, k, by_rows(left, k), by_columns(right, k));
      const Product product{.m = m,
                            .n = n,
                            .k = k,
                            .a = {a.data(), type, MatrixLayout::row_major(k)},
                            .b = {b.data(), type, MatrixLayout::row_major(k).transposed()},
                            .bias = bias.data()};
      on_each_product_target([&] {
        Outcome outcome(type, m, n);
        multiply(product, outcome.view);
        for (int i = 0; i < m * n; ++i)
          ASSERT_NEAR(outcome(i / n, i % n), expected[i] + bias[i % n],
                      sum_type(type) == E::I32 ? 0 : 1e-5 * k)
              << name_of(type);
      });
    }
  }
}

TEST(Product, AddsInOrderOfKWhateverTheLayoutAndTheCpu) {
  std::mt19937_64 random(3);
  for (E type : {E::F16, E::BF16}) {
    for (const auto [m, n, k] : {std::array{16, 48, 64}, {11, 21, 37}}) {
      for (const MatrixLayout& layout : layouts_for(type)) {
        Elements a = Elements::between(type, 70 * 64, -6, 6, random),
                 b = Elements::between(type, 70 * 64, -6, 6, random);
        std::vector<float> expected(m * n);
        for (int i = 0; i < m * n; ++i) {
          for (int j = 0; j < k; ++j)
            expected[i] += static_cast<float>(a[layout(i / n, j)] * b[layout(j, i % n)]);
        }
        on_each_product_target([&] {
          Outcome outcome(type, m, n);
          multiply({.m = m, .n = n, .k = k, .a = {a.data(), type, layout}, .b = {b.data(), type, layout}},
                   outcome.view);
          for (int i = 0; i < m * n; ++i) ASSERT_EQ(outcome(i / n, i % n), expected[i]) << name_of(type);
        });
      }
    }
  }
}

TEST(Product, KeepsSubnormalFactorsAndSumsOnEveryCpu) {
  struct Case {
    float start, a[2], b[2], sum;
  };
  const Case cases[] = {{0, {0x1p-130F, 0}, {0x1p100F, 0}, 0x1p-30F},
                        {0, {0, 0x1p100F}, {0, -0x3p-133F}, -0x3p-33F},
                        {0, {0x1p-70F, 0x1p-70F}, {0x1p-70F, 0x1p-69F}, 0x3p-140F},
                        {0, {0x1.02p-57F, -0x1.04p-57F}, {0x1.02p-56F, 0x1p-56F}, 0x1p-127F},
                        {0x1p-140F, {1, 0}, {0, 1}, 0x1p-140F},
                        {0x1.000002p-104F, {0x1p-52F, 0}, {-0x1p-52F, 0}, 0x1p-127F}};
  constexpr int kM = 19, kN = 50, kK = 40;
  for (const Case& given : cases) {
    std::vector<__bf16> a(kM * kK), b(kK * kN);
    for (int i = 0; i < 2; ++i) {
      a[kM * kK - 2 + i] = static_cast<__bf16>(given.a[i]);
      b[kK * kN - 2 + i] = static_cast<__bf16>(given.b[i]);
    }
    const MatrixLayout rows = MatrixLayout::row_major(kK);
    on_each_product_target([&] {
      Outcome outcome(E::BF16, kM, kN);
      outcome.sums.set_code(outcome.view.layout()(kM - 1, kN - 1), std::bit_cast<uint32_t>(given.start));
      multiply({.m = kM,
                .n = kN,
                .k = kK,
                .a = {reinterpret_cast<std::byte*>(a.data()), E::BF16, rows},
                .b = {reinterpret_cast<std::byte*>(b.data()), E::BF16, rows.transposed()},
                .accumulates = true},
               outcome.view);
      EXPECT_EQ(outcome(kM - 1, kN - 1), given.sum) << "case " << &given - cases;
    });
  }
}

// The last channel of the weights or the image holds `value`, and the other padding is +0.
void expect_windows_like_rows(E type, int channels, double value, bool is_in_weights) {
  constexpr int kRows = 16, kColumns = 16, kRun = Windows::kRun;
  std::mt19937_64 random(channels);
  Elements a = Elements::between(type, kRows * kRun, 1, 6, random),
           b = Elements::between(type, kColumns * kRun, -6, 6, random), bias(E::F32, kColumns);
  for (int i = 0; i < kRows * kRun; ++i) {
    if (i % kRun >= channels) a.set(i, 0), b.set(i, 0);
    // Until the padding is added, the first column's sums are -0.
    if (i < channels) b.set(i, -0.0);
  }
  bias.set(0, -0.0);
  (is_in_weights ? b : a).set(kRows * kRun - 1, value);

  Windows windows{.elements = {a.data(), a.data() + bytes_of(type, a.size())}, .run_starts = {0}};
  for (int row = 0; row < kRows; ++row) windows.row_starts.push_back(row * kRun);
  Product product{.m = kRows,
                  .n = kColumns,
                  .k = kRun,
                  .a = {a.data(), type, MatrixLayout::row_major(kRun)},
                  .b = {b.data(), type, MatrixLayout::strips(kRun, kColumns * kRun).transposed()},
                  .bias = bias.data()};
  Outcome expected(type, kRows, kColumns), actual(type, kRows, kColumns);
  multiply(product, expected.view);
  product.a_windows = &windows;
  multiply(product, actual.view);
  EXPECT_TRUE(match(actual.sums, expected.sums))
      << name_of(type) << ", " << channels << " channels, " << value;
  EXPECT_EQ(std::isfinite(actual(kRows - 1, kColumns - 1)), std::isfinite(value));
  EXPECT_FALSE(std::signbit(actual(0, 0)));
}

TEST(Product, SkipsPaddedChannelsWithoutChangingABit) {
  on_each_product_target([] {
    for (const E type : {E::F16, E::BF16})
      for (const int channels : {1, 4, 5, 8, 9, 12, 13})
        for (const double value : {0.0, double{INFINITY}})
          for (const bool is_in_weights : {false, true})
            expect_windows_like_rows(type, channels, value, is_in_weights);
  });
}

TEST(Product, Hf32RoundsTiesEitherWay) {
  float a = 1 + 0x1p-12F, b = 1;
  for (bool to_even : {true, false}) {
    Outcome outcome(E::F32, 1, 1);
    multiply({.m = 1,
              .n = 1,
              .k = 1,
              .a = {reinterpret_cast<std::byte*>(&a), E::F32, MatrixLayout::row_major(1)},
              .b = {reinterpret_cast<std::byte*>(&b), E::F32, MatrixLayout::row_major(1)},
              .hf32 = {11, to_even}},
             outcome.view);
    EXPECT_EQ(outcome(0, 0), to_even ? 1 : 1 + 0x1p-11);
  }
}

TEST(Requantize, ScalesOffsetsShiftsAndSaturates) {
  constexpr uint64_t kHalf = 0x3F000000, kSigned = 1ULL << 46, kShiftBy2 = 0x11ULL << 32,
                     kMinus3 = 0x1FDULL << 37;
  int32_t sums[16] = {5, 7, -5, 1000, -1000, 40};
  const auto bytes_with = [&](uint64_t scale, bool relu = false) {
    std::vector<int8_t> out(6);
    requantize({reinterpret_cast<std::byte*>(out.data()), E::I8, MatrixLayout::row_major(6)},
               {reinterpret_cast<std::byte*>(sums), E::I32, 1}, 1, 6,
               {.relu = relu, .is_scaled = true, .has_shift = true, .scale = scale});
    return out;
  };
  using Bytes = std::vector<int8_t>;
  EXPECT_EQ(bytes_with(kHalf | kSigned), (Bytes{2, 4, -2, 127, -128, 20}));
  EXPECT_EQ(bytes_with(kHalf | kSigned | 0x1FFF, true), (Bytes{2, 4, 0, 127, 0, 20}));
  EXPECT_EQ(bytes_with(kHalf | kSigned | kMinus3), (Bytes{-1, 1, -5, 127, -128, 17}));
  EXPECT_EQ(bytes_with(kHalf | kSigned | kShiftBy2), (Bytes{0, 0, -1, 125, -125, 5}));
  EXPECT_EQ(bytes_with(kHalf), (Bytes{2, 4, 0, -1, 0, 20}));
}

}  // namespace
}  // namespace belay::testing
