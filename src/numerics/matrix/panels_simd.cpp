// The inner loop of every matrix product: a block of sums stays in registers while k runs.

// Highway takes this target for a native build only if asked.
#ifdef __AVX512BF16__
#define HWY_WANT_AVX3_ZEN4
#endif

#include <algorithm>

#include "numerics/matrix/panels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/matrix/panels_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace belay::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

// A word of a panel is one float, or two 16-bit neighbours along k.
using Words = hn::CappedTag<uint32_t, kSumColumns>;
using Floats = hn::Rebind<float, Words>;
constexpr int kLanes = hn::MaxLanes(Words());
// With three vectors to a row, the sums take three quarters of the registers.
constexpr int kBlockRows = HWY_REGISTERS / 4;

// x86's instruction is two fused multiply-adds, of which the upper halves' comes first, except that it takes
// subnormals for zero. Arm's rounds otherwise, and would change results.
constexpr bool kHasDotProducts = HWY_ARCH_X86 && HWY_NATIVE_DOT_BF16;

bool has_dot_products() { return kHasDotProducts; }

// A few rows at a time suit both a row-major source and one in fractals.
template <class Source>
void widen_runs_of(const Matrix& panel, const Matrix& source, int64_t rows, int64_t columns) {
  constexpr int64_t kBand = 8;
  const hn::Rebind<Source, Floats> narrow;
  const MatrixLayout to = panel.layout, from = source.layout;
  const int64_t to_step = to.columns(kSumColumns), from_step = from.columns(kSumColumns);
  for (int64_t row = 0; row < rows; row += kBand) {
    auto* out = reinterpret_cast<float*>(panel.data) + to.rows(row);
    const auto* in = reinterpret_cast<const Source*>(source.data) + from.rows(row);
    const int64_t height = HWY_MIN(kBand, rows - row);
    for (int64_t left = columns; left > 0; left -= kSumColumns, out += to_step, in += from_step) {
      if (height == kBand && left >= kSumColumns) {
        HWY_UNROLL(8) for (int64_t r = 0; r < kBand; ++r) {
          for (uint32_t i = 0; i < kSumColumns; i += kLanes) {
            const auto run = hn::LoadU(narrow, in + r * from.rows.step + i);
            hn::Store(hn::PromoteTo(Floats(), run), Floats(), out + r * to.rows.step + i);
          }
        }
        continue;
      }
      for (int64_t r = 0; r < height; ++r) {
        for (int64_t i = 0; i < HWY_MIN(left, kSumColumns); i += kLanes) {
          const auto run = hn::LoadN(narrow, in + r * from.rows.step + i, left - i);
          hn::Store(hn::PromoteTo(Floats(), run), Floats(), out + r * to.rows.step + i);
        }
      }
    }
  }
}

void widen_any_runs(const Matrix& panel, const Matrix& source, int64_t rows, int64_t columns) {
  if (source.type == ElementType::F16) return widen_runs_of<hwy::float16_t>(panel, source, rows, columns);
  widen_runs_of<hwy::bfloat16_t>(panel, source, rows, columns);
}

// In both kinds of panel the first of a pair goes to the upper half of its word.
void swap_halves(const Matrix& panel, int64_t count) {
  auto* words = reinterpret_cast<uint32_t*>(panel.data);
  for (int64_t i = 0; i < count / 2; i += kLanes)
    hn::Store(hn::RotateRight<16>(hn::Load(Words(), words + i)), Words(), words + i);
}

void weave_rows(const Matrix& panel, int64_t count) {
  constexpr int kVectors = kSumColumns / kLanes;
  const hn::Rebind<uint16_t, Words> halves;
  auto* rows = reinterpret_cast<uint16_t*>(panel.data);
  for (const uint16_t* end = rows + count; rows < end; rows += 2 * kSumColumns) {
    hn::Vec<Words> woven[kVectors];
    for (int v = 0; v < kVectors; ++v) {
      const auto first = hn::PromoteTo(Words(), hn::Load(halves, rows + v * kLanes));
      const auto second = hn::PromoteTo(Words(), hn::Load(halves, rows + kSumColumns + v * kLanes));
      woven[v] = hn::Or(hn::ShiftLeft<16>(first), second);
    }
    for (int v = 0; v < kVectors; ++v)
      hn::Store(hn::BitCast(hn::Repartition<uint16_t, Words>(), woven[v]), hn::Repartition<uint16_t, Words>(),
                rows + 2 * v * kLanes);
  }
}

// Takes kLanes columns of a fractal. Each holds eight words, so three rounds of unzipping turn them into
// rows.
template <class Store>
HWY_INLINE void transpose_words(const std::byte* columns, const Store& store) {
  hn::Vec<Words> rows[8], unzipped[8];
  HWY_UNROLL(8) for (int i = 0; i < 8; ++i) {
    rows[i] = hn::LoadU(Words(), reinterpret_cast<const uint32_t*>(columns) + i * kLanes);
  }
  HWY_UNROLL(3) for (int round = 0; round < 3; ++round) {
    HWY_UNROLL(4) for (int i = 0; i < 4; ++i) {
      unzipped[i] = hn::ConcatEven(Words(), rows[2 * i + 1], rows[2 * i]);
      unzipped[i + 4] = hn::ConcatOdd(Words(), rows[2 * i + 1], rows[2 * i]);
    }
    std::copy_n(unzipped, 8, rows);
  }
  HWY_UNROLL(8) for (int i = 0; i < 8; ++i) store(i, rows[i]);
}

template <class Source, class Factor>
void transpose_fractals_of(const Matrix& panel, const Matrix& source, int64_t k, int64_t n) {
  const auto widened = [](hn::Vec<Words> words) HWY_ATTR {
    const auto halves = hn::TruncateTo(hn::Rebind<uint16_t, Words>(), words);
    return hn::BitCast(Words(), hn::PromoteTo(Floats(), hn::BitCast(hn::Rebind<Source, Words>(), halves)));
  };
  const MatrixLayout to = panel.layout, from = source.layout;
  for (int64_t row = 0; row < k; row += kFractalRows) {
    for (int64_t column = 0; column < n; column += kLanes) {
      const int64_t lane = column % kSumColumns;
      auto* out = reinterpret_cast<uint32_t*>(panel.data + to(row, column - lane) * sizeof(Factor)) + lane;
      transpose_words(
          source.data + from(row, column) * sizeof(Source), [&](int i, hn::Vec<Words> pairs) HWY_ATTR {
            if constexpr (hwy::IsSame<Factor, float>()) {
              hn::Store(widened(pairs), Words(), out + 2 * i * kSumColumns);
              hn::Store(widened(hn::ShiftRight<16>(pairs)), Words(), out + (2 * i + 1) * kSumColumns);
            } else {
              hn::Store(hn::RotateRight<16>(pairs), Words(), out + i * kSumColumns);
            }
          });
    }
  }
}

void transpose_any_fractals(const Matrix& panel, const Matrix& source, int64_t k, int64_t n) {
  using hwy::bfloat16_t, hwy::float16_t;
  if (source.type == ElementType::F16) return transpose_fractals_of<float16_t, float>(panel, source, k, n);
  if (panel.type == ElementType::F32) return transpose_fractals_of<bfloat16_t, float>(panel, source, k, n);
  transpose_fractals_of<bfloat16_t, bfloat16_t>(panel, source, k, n);
}

// Orders the bits of floats by magnitude, with zero last.
template <class V>
HWY_INLINE V rank_of_magnitude(V bits) {
  return hn::Sub(hn::Add(bits, bits), hn::Set(hn::DFromV<V>(), 1));
}

int lowest_exponent_here(const std::byte* panel, int64_t count) {
  const hn::ScalableTag<uint16_t> d;
  const int64_t lanes = hn::Lanes(d), whole = count / lanes * lanes;
  const auto* bits = reinterpret_cast<const uint16_t*>(panel);
  auto lowest = rank_of_magnitude(hn::LoadN(d, bits + whole, count - whole));
  for (int64_t i = 0; i < whole; i += lanes)
    lowest = hn::Min(lowest, rank_of_magnitude(hn::Load(d, bits + i)));
  return (hn::ReduceMin(d, lowest) + 1) >> 8;
}

// Whether a sum has bits below those of the least normal float, which cancellation could leave alone.
template <int kRows, int kVectors>
HWY_INLINE bool has_tiny_sum(const hn::Vec<Floats> (&block)[kRows][kVectors]) {
  auto lowest = rank_of_magnitude(hn::BitCast(Words(), hn::Set(Floats(), 0x1p-103F)));
  const auto limit = lowest;
  HWY_UNROLL(8) for (const auto& row : block) {
    HWY_UNROLL(3)
    for (auto sums : row) lowest = hn::Min(lowest, rank_of_magnitude(hn::BitCast(Words(), sums)));
  }
  return !hn::AllTrue(Words(), hn::Eq(lowest, limit));
}

// Two bf16 factors that are widened and multiplied one by one, which keeps subnormals.
enum class SeparateBf16 : uint16_t {};

template <class Factor, class V>
HWY_INLINE V multiply_add(hn::Vec<Words> left, hn::Vec<Words> right, V sum) {
  const hn::DFromV<V> d;
  if constexpr (hwy::IsSame<Factor, float>()) {
    return hn::MulAdd(hn::BitCast(d, left), hn::BitCast(d, right), sum);
  } else if constexpr (hwy::IsSame<Factor, SeparateBf16>()) {
    const auto upper = hn::Set(Words(), 0xFFFF0000);
    sum = multiply_add<float>(hn::And(left, upper), hn::And(right, upper), sum);
    return multiply_add<float>(hn::ShiftLeft<16>(left), hn::ShiftLeft<16>(right), sum);
  } else {
    const hn::Repartition<Factor, Words> pairs;
    const auto a = hn::BitCast(pairs, left), b = hn::BitCast(pairs, right);
    V unused = hn::Zero(d);
    if constexpr (kHasDotProducts) return hn::ReorderWidenMulAccumulate(d, a, b, sum, unused);
    return hn::Add(sum, hn::WidenMulPairwiseAdd(d, a, b));
  }
}

// Integer sums saturate. A panel is too short to overflow, so it is summed from zero and added at the end.
template <class Factor, int kRows, int kVectors>
HWY_NOINLINE void multiply_block(const Panels& panels, const Sums& sums, const std::byte* first_row,
                                 int64_t row, int64_t column) {
  using Sum = hwy::If<hwy::IsSame<Factor, int16_t>(), int32_t, float>;
  constexpr int64_t kRunWords = Windows::kRun * sizeof(Factor) / sizeof(uint32_t);
  const hn::Rebind<Sum, Words> d;
  const int64_t start_step = first_row ? 0 : kSumColumns;
  const uint32_t* b[kVectors];
  Sum* out[kVectors];
  const Sum* start[kVectors];
  hn::Vec<decltype(d)> block[kRows][kVectors];
  HWY_UNROLL(3) for (int v = 0; v < kVectors; ++v) {
    const uint64_t first = column + v * kLanes, strip = first / kSumColumns, lane = first % kSumColumns;
    b[v] = reinterpret_cast<const uint32_t*>(panels.b) + strip * panels.runs * kRunWords * kSumColumns + lane;
    out[v] = reinterpret_cast<Sum*>(sums.at(row, strip)) + lane;
    start[v] = first_row ? reinterpret_cast<const Sum*>(first_row) + first : out[v];
    HWY_UNROLL(8) for (int r = 0; r < kRows; ++r) {
      block[r][v] = hwy::IsFloat<Sum>() ? hn::LoadU(d, start[v] + r * start_step) : hn::Zero(d);
    }
  }

  if constexpr (hwy::IsSame<Factor, hwy::bfloat16_t>()) {
    if (panels.may_underflow || has_tiny_sum(block)) [[unlikely]]
      return multiply_block<SeparateBf16, kRows, kVectors>(panels, sums, first_row, row, column);
  }

  const Factor* a[kRows];
  HWY_UNROLL(8)
  for (int r = 0; r < kRows; ++r)
    a[r] = reinterpret_cast<const Factor*>(panels.a) + panels.row_starts[row + r];
  for (int64_t run = 0; run < panels.runs; ++run) {
    const int64_t first = panels.run_starts[run];
    HWY_UNROLL(4) for (int64_t i = 0; i < kRunWords; ++i) {
      hn::Vec<Words> right[kVectors];
      HWY_UNROLL(3)
      for (int v = 0; v < kVectors; ++v)
        right[v] = hn::Load(Words(), b[v] + (run * kRunWords + i) * kSumColumns);
      HWY_UNROLL(8) for (int r = 0; r < kRows; ++r) {
        const auto left = hn::Set(Words(), reinterpret_cast<const uint32_t*>(a[r] + first)[i]);
        HWY_UNROLL(3)
        for (int v = 0; v < kVectors; ++v) block[r][v] = multiply_add<Factor>(left, right[v], block[r][v]);
      }
    }
  }

  HWY_UNROLL(3) for (int v = 0; v < kVectors; ++v) {
    HWY_UNROLL(8) for (int r = 0; r < kRows; ++r) {
      if constexpr (hwy::IsInteger<Sum>())
        block[r][v] = hn::SaturatedAdd(hn::LoadU(d, start[v] + r * start_step), block[r][v]);
      hn::StoreU(block[r][v], d, out[v] + r * kSumColumns);
    }
  }
}

template <class Factor, int kVectors>
void multiply_columns(const Panels& panels, const Sums& sums, const std::byte* first_row, int64_t column) {
  int64_t row = 0;
  for (; row + 1 < panels.m; row += kBlockRows)
    multiply_block<Factor, kBlockRows, kVectors>(panels, sums, first_row, row, column);
  if (row < panels.m) multiply_block<Factor, 1, kVectors>(panels, sums, first_row, row, column);
}

template <class Factor>
void multiply_as(const Panels& panels, const Sums& sums, const std::byte* first_row) {
  const int64_t end = hwy::RoundUpTo(panels.n, kSumColumns);
  for (int64_t column = 0; column < end;) {
    // Two blocks of two vectors are faster than one of three and one of one.
    const int64_t left = (end - column) / kLanes, vectors = left == 4 ? 2 : HWY_MIN(left, 3);
    if (vectors == 3) multiply_columns<Factor, 3>(panels, sums, first_row, column);
    if (vectors == 2) multiply_columns<Factor, 2>(panels, sums, first_row, column);
    if (vectors == 1) multiply_columns<Factor, 1>(panels, sums, first_row, column);
    column += vectors * kLanes;
  }
}

void multiply_any(const Panels& panels, const Sums& sums, const std::byte* first_row) {
  if (panels.type == ElementType::F32) return multiply_as<float>(panels, sums, first_row);
  if (panels.type == ElementType::I16) return multiply_as<int16_t>(panels, sums, first_row);
  if constexpr (kHasDotProducts) multiply_as<hwy::bfloat16_t>(panels, sums, first_row);
}

}  // namespace
}  // namespace belay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay {

HWY_EXPORT(has_dot_products);
HWY_EXPORT(widen_any_runs);
HWY_EXPORT(transpose_any_fractals);
HWY_EXPORT(swap_halves);
HWY_EXPORT(weave_rows);
HWY_EXPORT(lowest_exponent_here);
HWY_EXPORT(multiply_any);

bool has_bf16_panels() { return HWY_DYNAMIC_DISPATCH(has_dot_products)(); }

void widen_runs(const Matrix& panel, const Matrix& source, int64_t rows, int64_t columns) {
  HWY_DYNAMIC_DISPATCH(widen_any_runs)(panel, source, rows, columns);
}

void transpose_fractals(const Matrix& panel, const Matrix& source, int64_t k, int64_t n) {
  HWY_DYNAMIC_DISPATCH(transpose_any_fractals)(panel, source, k, n);
}

void pair_up_a(const Matrix& panel, int64_t count) { HWY_DYNAMIC_DISPATCH(swap_halves)(panel, count); }
void pair_up_b(const Matrix& panel, int64_t count) { HWY_DYNAMIC_DISPATCH(weave_rows)(panel, count); }

int lowest_exponent(const std::byte* panel, int64_t count) {
  return HWY_DYNAMIC_DISPATCH(lowest_exponent_here)(panel, count);
}

void multiply_panels(const Panels& panels, const Sums& sums, const std::byte* first_row) {
  HWY_DYNAMIC_DISPATCH(multiply_any)(panels, sums, first_row);
}

}  // namespace belay
#endif
