// Softmax, normalisation and reductions against their formulas in double.

#include <numeric>

#include "support/random_kernels.h"
#include "tiling/tiling_api.h"

namespace belay::testing {
namespace {

using namespace AscendC;

template <class T>
constexpr double kTolerance = sizeof(T) == 4 ? 2e-5 : 4e-3;

TensorShape shape_of(const std::vector<int64_t>& extents) { return TensorShape(extents); }

double sum_of(const Values& all) { return std::accumulate(all.begin(), all.end(), 0.0); }
double mean_of(const Values& all) { return sum_of(all) / all.size(); }

template <class Function>
Values mapped(Values all, const Function& function) {
  for (size_t i = 0; i < all.size(); ++i) all[i] = function(all[i], i);
  return all;
}

Values exponentials(const Values& x, double shift) {
  return mapped(x, [&](double v, size_t) { return std::exp(v - shift); });
}

Values softmax_of(const Values& x) {
  const Values powers = exponentials(x, std::ranges::max(x));
  return mapped(powers, [sum = sum_of(powers)](double v, size_t) { return v / sum; });
}

double variance_of(const Values& x) {
  return mean_of(mapped(x, [mean = mean_of(x)](double v, size_t) { return (v - mean) * (v - mean); }));
}

// Rows with padding at their ends.
template <class T>
struct Matrix {
  explicit Matrix(Trial& t)
      : rows(t.pick(1, 20)), valid(t.pick(2, 150)), pitch(AlignUp(valid, 16)), x(random(t)), y(random(t)) {}

  LocalTensor<T> random(Trial& t) const { return t.between<T>(rows * pitch, -6, 6); }
  Values row(const LocalTensor<T>& tensor, uint32_t index) const {
    return values(tensor, valid, index * pitch);
  }
  SoftMaxShapeInfo info() const { return {rows, pitch, rows, valid}; }

  uint32_t rows, valid, pitch;
  LocalTensor<T> x, y;
};

template <class T>
void check_softmax(Trial& t) {
  const Matrix<T> m(t);
  m.x.SetValue(1, -INFINITY);
  const auto sum = t.make<float>(), max = t.make<float>();
  const auto again = m.random(t), grad = m.random(t), back = m.random(t);
  SoftMax<T>(m.y, sum, max, m.x, {}, m.info());
  SimpleSoftMax<T>(again, sum, max, m.x, t.make<uint8_t>(), {}, m.info());
  SoftmaxGrad(back, grad, m.y, {}, false, m.info());
  for (uint32_t i = 0; i < m.rows; ++i) {
    const Values x = m.row(m.x, i), y = m.row(m.y, i), dy = m.row(grad, i);
    EXPECT_TRUE(close(y, softmax_of(x), kTolerance<T>));
    EXPECT_TRUE(close(m.row(again, i), y, kTolerance<T>));
    EXPECT_EQ(values(max, 8, 8 * i), Values(8, std::ranges::max(x)));
    const double inner = std::inner_product(y.begin(), y.end(), dy.begin(), 0.0);
    EXPECT_TRUE(close(m.row(back, i), mapped(y, [&](double v, size_t j) { return (dy[j] - inner) * v; }),
                      kTolerance<T>));
  }
}

TEST(SoftMax, LeavesPaddingOutOfItsSums) {
  for_trials(6, check_softmax<float>);
  for_trials(6, check_softmax<half>);
}

TEST(SoftMax, FlashFormsCarryOnFromEarlierBlocks) {
  for_trials(6, [](Trial& t) {
    const Matrix<float> m(t);
    const auto second = m.random(t), sum = t.make<float>(), max = t.make<float>(), rescale = t.make<float>();
    SoftmaxFlashV2<float, false>(m.y, sum, max, m.x, rescale, sum, max, {}, m.info());
    SoftmaxFlashV2<float, true>(m.y, sum, max, second, rescale, sum, max, {}, m.info());
    for (uint32_t i = 0; i < m.rows; ++i) {
      const Values a = m.row(m.x, i), b = m.row(second, i);
      const double top = std::max(std::ranges::max(a), std::ranges::max(b));
      EXPECT_TRUE(close(m.row(m.y, i), exponentials(b, top), 2e-5));
      EXPECT_TRUE(close(
          {sum(8 * i), rescale(8 * i + 7)},
          {sum_of(exponentials(a, top)) + sum_of(exponentials(b, top)), std::exp(std::ranges::max(a) - top)},
          2e-5));
    }
  });
}

TEST(SoftMax, ReadsStripsAndTakesLogarithms) {
  for_trials(2, [](Trial& t) {
    const auto x = t.between<float>(16 * 32, -3, 3), y = t.make<float>({0}, 16 * 32), sum = t.make<float>(),
               max = t.make<float>();
    tiling::LogSoftMaxTiling tiling;
    LogSoftMaxTilingFunc(shape_of({16, 32}), 4, 0, tiling);
    LogSoftMax<float, false, true>(y, sum, max, x, t.make<uint8_t>(), tiling);
    const auto row = [](const LocalTensor<float>& strips, uint32_t i) {
      return mapped(Values(32),
                    [&](double, size_t j) { return strips.GetValue(j / 16 * 256 + i * 16 + j % 16); });
    };
    EXPECT_TRUE(close(row(y, 5),
                      mapped(softmax_of(row(x, 5)), [](double v, size_t) { return std::log10(v); }), 2e-5));
  });
}

KERNEL_TEST(SoftMax, MaskedRowsCanBeReplaced) {
  const auto result = ub.make<float>({0.5}), max = ub.make<float>({1, 1, 1, 1, 1, 1, 1, 1, 2});
  EXPECT_FALSE(AdjustSoftMaxRes(result, max, raw_bits(3.0f), 0.0f, {2, 8, 2, 8}));
  EXPECT_TRUE(AdjustSoftMaxRes(result, max, raw_bits(2.0f), 0.0f, {2, 8, 2, 8}));
  EXPECT_EQ(values(result, 2, 7), (Values{0.5, 0}));
}

TEST(SoftMax, NamesAMissingOrRaggedShape) {
  const auto faults_for = [](SoftMaxShapeInfo info) {
    return faults_with_tensors(
        [=](LocalTensors& ub) { SoftMax(ub.make<float>(), ub.make<float>(), {}, info); });
  };
  EXPECT_TRUE(reports(faults_for({}), Rule::BadParameter, "no shape"));
  EXPECT_TRUE(reports(faults_for({2, 10, 2, 10}), Rule::BadParameter, "srcK is 10"));
  EXPECT_TRUE(reports(faults_for({64, 8, 64, 8}), Rule::OutOfBounds));
}

template <class T>
void check_row_normalization(Trial& t) {
  const Matrix<T> m(t);
  const auto gamma = m.random(t), beta = m.random(t), rms = m.random(t), mean = t.make<T>(),
             variance = t.make<T>();
  optiling::LayerNormTiling record;
  GetLayerNormNDTilingInfo(shape_of({1, m.rows, m.pitch, m.valid}), 0, sizeof(T), false, record);
  tiling::LayerNormTiling layer;
  record.SaveToBuffer(&layer, sizeof layer);
  tiling::RmsNormTiling root;
  ASSERT_TRUE(GetRmsNormTilingInfo(shape_of({m.rows, 1, m.pitch}), shape_of({m.rows, 1, m.valid}), 0,
                                   sizeof(T), root));
  LayerNorm(m.y, mean, variance, m.x, gamma, beta, T(0.25), layer);
  RmsNorm(rms, m.x, gamma, T(0.25), root);
  const Values g = m.row(gamma, 0), b = m.row(beta, 0);
  for (uint32_t i = 0; i < m.rows; ++i) {
    const Values x = m.row(m.x, i);
    const double mu = mean_of(x), var = variance_of(x);
    EXPECT_TRUE(close({double(mean(i)), double(variance(i))}, {mu, var}, kTolerance<T>));
    EXPECT_TRUE(
        close(m.row(m.y, i),
              mapped(x, [&](double v, size_t j) { return (v - mu) / std::sqrt(var + 0.25) * g[j] + b[j]; }),
              kTolerance<T>));
    EXPECT_TRUE(
        close(m.row(rms, i),
              mapped(x, [&](double v, size_t j) { return v / std::sqrt(var + mu * mu + 0.25) * g[j]; }),
              kTolerance<T>));
  }
}

TEST(Normalization, RowsMatchTheFormula) {
  for_trials(6, check_row_normalization<float>);
  for_trials(6, check_row_normalization<half>);
}

TEST(Normalization, GradientMatchesFiniteDifferences) {
  for_trials(2, [](Trial& t) {
    const auto x = t.between<float>(24, -2, 2), dy = t.between<float>(24, -1, 1),
               gamma = t.between<float>(24, 1, 2);
    const auto dx = t.make<float>(), unit = t.make<float>(), dgamma = t.make<float>(),
               dbeta = t.make<float>();
    const Values at = values(x, 24);
    const auto loss = [&](const Values& v) {
      return sum_of(mapped(v, [&](double e, size_t j) {
        return (e - mean_of(v)) / std::sqrt(variance_of(v)) * gamma(j) * dy(j);
      }));
    };
    LayerNormGrad(dx, unit, dy, x, t.make<float>({variance_of(at)}), t.make<float>({mean_of(at)}), gamma,
                  0.0f, {0, 1, 1, 24, 24});
    LayerNormGradBeta(dgamma, dbeta, unit, dy, {0, 3, 1, 8, 8});
    EXPECT_TRUE(
        close(values(dx, 24),
              mapped(at,
                     [&](double, size_t j) {
                       return (loss(mapped(at, [&](double e, size_t k) { return e + (j == k) * 1e-6; })) -
                               loss(at)) /
                              1e-6;
                     }),
              1e-4));
    EXPECT_TRUE(close({dgamma(1), dbeta(1)},
                      {dy(1) * unit(1) + dy(9) * unit(9) + dy(17) * unit(17), dy(1) + dy(9) + dy(17)}, 1e-5));
  });
}

TEST(Normalization, ColumnsAndGroupsMatchTheFormula) {
  for_trials(2, [](Trial& t) {
    const auto x = t.between<float>(64, -4, 4), gamma = t.make<float>({2, 3, 4, 5}),
               beta = t.make<float>({1, -1});
    const auto y = t.make<float>(), mean = t.make<float>(), variance = t.make<float>();
    tiling::BatchNormTiling batch;
    ASSERT_TRUE(GetBatchNormNDTilingInfo(shape_of({8, 2, 4}), shape_of({8, 2, 4}), 0, 4, false, batch));
    BatchNorm(y, mean, variance, x, gamma, beta, 0.0f, batch);
    const Values column = mapped(Values(8), [&](double, size_t i) { return x(8 * i + 3); });
    EXPECT_TRUE(close(
        {y(11), variance(3)},
        {(x(11) - mean_of(column)) / std::sqrt(variance_of(column)) * 3 - 1, variance_of(column)}, 2e-5));

    tiling::GroupNormTiling groups;
    GetGroupNormNDTilingInfo(shape_of({2, 4, 2, 4}), 0, 4, false, 2, groups);
    GroupNorm(y, mean, variance, x, gamma, beta, 0.0f, groups);
    const Values group = values(x, 16, 48);
    EXPECT_TRUE(close({y(60), mean(3)},
                      {(x(60) - mean_of(group)) / std::sqrt(variance_of(group)) * 5 - 1, mean_of(group)},
                      2e-5));
  });
}

TEST(Normalization, WelfordAgreesWithTwoPasses) {
  for_trials(4, [](Trial& t) {
    const uint32_t tail = t.pick(1, 32), total = 64 + tail;
    const auto x = t.between<half>(96, -4, 4);
    const auto means = t.make<float>(), spreads = t.make<float>(), mean = t.make<float>(),
               variance = t.make<float>();
    for (uint32_t i = 0; i < 3; ++i)
      WelfordUpdate(means, spreads, means, spreads, x[32 * i], {1, 32, i == 2 ? tail : 32, 1.0f / (i + 1)});
    WelfordFinalize(mean, variance, means, spreads,
                    WelfordFinalizePara{3, 32, 3, tail, 2, 32 - tail, 1.0f / 32, 1.0f / total});
    EXPECT_TRUE(
        close({mean(0), variance(0)}, {mean_of(values(x, total)), variance_of(values(x, total))}, 2e-5));
  });
}

template <class T>
void check_patterns(Trial& t) {
  using namespace Pattern::Reduce;
  const uint32_t shape[] = {t.pick(1, 40), t.pick(1, 70)}, pitch = shape[1];
  const auto x = t.between<T>(shape[0] * pitch, -50, 50);
  const auto row_sums = t.make<T>(), column_sums = t.make<T>(), row_minima = t.make<T>(),
             column_maxima = t.make<T>();
  ReduceSum<T, AR>(row_sums, x, shape, false);
  ReduceSum<T, RA>(column_sums, x, t.make<uint8_t>(), shape, false);
  ReduceMin<T, AR>(row_minima, x, shape, false);
  ReduceMax<T, RA>(column_maxima, x, shape, false);
  for (uint32_t i = 0; i < shape[0]; ++i) {
    const Values row = values(x, shape[1], i * pitch);
    EXPECT_TRUE(
        close({double(row_sums(i)), double(row_minima(i))}, {sum_of(row), std::ranges::min(row)}, 1e-4));
  }
  for (uint32_t j = 0; j < shape[1]; ++j) {
    const Values column = mapped(Values(shape[0]), [&](double, size_t i) { return x(i * pitch + j); });
    EXPECT_TRUE(close({double(column_sums(j)), double(column_maxima(j))},
                      {sum_of(column), std::ranges::max(column)}, 1e-4));
  }
}

TEST(Reductions, RunAlongEitherAxis) {
  for_trials(8, check_patterns<float>);
  for_trials(4, check_patterns<int32_t>);
  for_trials(4, check_patterns<int64_t>);
}

KERNEL_TEST(Reductions, OfOtherKinds) {
  const uint32_t shape[] = {2, 3};
  const auto x = ub.make<float>({1, 2, 6, 9, 9, 9, 9, 9, 4, 5, 0}), result = ub.make<float>();
  ReduceProd<float, Pattern::Reduce::AR>(result, x, shape, true);
  Mean(result[8], x, {2, 8, 3});
  EXPECT_EQ((Values{result(0), result(1), result(8), result(9)}), (Values{12, 0, 3, 3}));

  const auto sum = ub.make<int16_t>();
  ReduceXorSum(sum, ub.make<int16_t>({5, 1}), ub.make<int16_t>({3}), 4);
  ReduceXorSum(sum[16], ub.make<int16_t>({30000}), ub.make<int16_t>({0}), 4);
  EXPECT_EQ(sum(0), 16);
  EXPECT_EQ(sum(16), 32767);
}

constexpr CumSumConfig kDown{false, false, true};

TEST(CumSum, RunsAlongEitherAxis) {
  for_trials(6, [](Trial& t) {
    const CumSumInfo info{t.pick(1, 40), 8 * t.pick(1, 5)};
    const uint32_t count = info.outter * info.inner;
    const auto x = t.between<float>(count, -2, 2), across = t.make<float>({0}, count),
               down = t.make<float>({0}, count), last = t.make<float>();
    CumSum(across, last, x, info);
    CumSum<float, kDown>(down, last, x, info);
    Values along_rows = values(x, count), along_columns = along_rows;
    for (uint32_t i = 0; i < count; ++i) {
      if (i % info.inner != 0) along_rows[i] += along_rows[i - 1];
      if (i >= info.inner) along_columns[i] += along_columns[i - info.inner];
    }
    EXPECT_TRUE(close(values(across, count), along_rows, 2e-5));
    EXPECT_TRUE(close(values(down, count), along_columns, 2e-5));
    EXPECT_EQ(values(last, info.inner), values(down, info.inner, count - info.inner));
  });
}

}  // namespace
}  // namespace belay::testing
