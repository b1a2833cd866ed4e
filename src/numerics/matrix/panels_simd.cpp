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

#include "numerics/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace belay::HWY_NAMESPACE {
namespace {

// A word of a panel is one float, or two or four narrow neighbours along k.
using Words = hn::CappedTag<uint32_t, kSumColumns>;
using Floats = hn::Rebind<float, Words>;
constexpr int kLanes = hn::MaxLanes(Words());
// With three vectors to a row, the sums take three quarters of the registers.
constexpr int kBlockRows = HWY_REGISTERS / 4;

// x86's instruction for bf16 is two fused multiply-adds, of which the upper halves' comes first, except that
// it takes subnormals for zero. Arm's rounds otherwise, and would change results.
constexpr bool kHasDotProducts = HWY_ARCH_X86 && HWY_NATIVE_DOT_BF16;

// That for bytes takes one side as unsigned, so 128 is added to each byte of a.
constexpr uint32_t kByteOffsets = 0x80808080;

bool has_dot_products_here() { return kHasDotProducts; }

// A few rows at a time suit both a row-major source and one in fractals.
template <ElementType type>
void widen_runs_of(const Matrix& panel, const Matrix& source, int64_t rows, int64_t columns) {
  constexpr int64_t kBand = 8;
  const hn::Rebind<uint16_t, Floats> narrow;
  const MatrixLayout to = panel.layout, from = source.layout;
  const int64_t to_step = to.columns(kSumColumns), from_step = from.columns(kSumColumns);
  for (int64_t row = 0; row < rows; row += kBand) {
    auto* out = reinterpret_cast<float*>(panel.data) + to.rows(row);
    const auto* in = reinterpret_cast<const uint16_t*>(source.data) + from.rows(row);
    const int64_t height = HWY_MIN(kBand, rows - row);
    for (int64_t left = columns; left > 0; left -= kSumColumns, out += to_step, in += from_step) {
      if (height == kBand && left >= kSumColumns) {
        HWY_UNROLL(8) for (int64_t r = 0; r < kBand; ++r) {
          for (uint32_t i = 0; i < kSumColumns; i += kLanes) {
            const auto run = hn::LoadU(narrow, in + r * from.rows.step + i);
            hn::Store(widen<type>(run), Floats(), out + r * to.rows.step + i);
          }
        }
        continue;
      }
      for (int64_t r = 0; r < height; ++r) {
        for (int64_t i = 0; i < HWY_MIN(left, kSumColumns); i += kLanes) {
          const auto run = hn::LoadN(narrow, in + r * from.rows.step + i, left - i);
          hn::Store(widen<type>(run), Floats(), out + r * to.rows.step + i);
        }
      }
    }
  }
}

void widen_any_runs(const Matrix& panel, const Matrix& source, int64_t rows, int64_t columns) {
  if (source.type == ElementType::F16) return widen_runs_of<ElementType::F16>(panel, source, rows, columns);
  widen_runs_of<ElementType::BF16>(panel, source, rows, columns);
}

// In both kinds of panel the first of a pair goes to the upper half of its word. Bytes stay in order.
void adjust_words(const Matrix& panel, int64_t count) {
  auto* words = reinterpret_cast<uint32_t*>(panel.data);
  const bool has_bytes = panel.type == ElementType::I8;
  for (int64_t i = 0; i < count / (has_bytes ? 4 : 2); i += kLanes) {
    const auto word = hn::Load(Words(), words + i);
    hn::Store(has_bytes ? hn::Xor(word, hn::Set(Words(), kByteOffsets)) : hn::RotateRight<16>(word), Words(),
              words + i);
  }
}

template <class Bits>
void weave_rows_of(const Matrix& panel, int64_t count) {
  constexpr int kVectors = kSumColumns / kLanes, kRows = sizeof(uint32_t) / sizeof(Bits);
  const hn::Repartition<Bits, Words> whole;
  auto* rows = reinterpret_cast<Bits*>(panel.data);
  for (const Bits* end = rows + count; rows < end; rows += kRows * kSumColumns) {
    hn::Vec<Words> woven[kVectors];
    for (int v = 0; v < kVectors; ++v) {
      woven[v] = hn::Zero(Words());
      HWY_UNROLL(4) for (int r = 0; r < kRows; ++r) {
        const auto row = hn::Load(hn::Rebind<Bits, Words>(), rows + r * kSumColumns + v * kLanes);
        const int shift = kRows == 2 ? 16 - 16 * r : 8 * r;
        woven[v] = hn::Or(woven[v], hn::ShiftLeftSame(hn::PromoteTo(Words(), row), shift));
      }
    }
    for (int v = 0; v < kVectors; ++v)
      hn::Store(hn::BitCast(whole, woven[v]), whole, rows + kRows * v * kLanes);
  }
}

void weave_rows(const Matrix& panel, int64_t count) {
  panel.type == ElementType::I8 ? weave_rows_of<uint8_t>(panel, count)
                                : weave_rows_of<uint16_t>(panel, count);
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

template <ElementType type, class Factor>
void transpose_fractals_of(const Matrix& panel, const Matrix& source, int64_t k, int64_t n) {
  const auto widened = [](hn::Vec<Words> words) HWY_ATTR {
    return hn::BitCast(Words(), widen<type>(hn::TruncateTo(hn::Rebind<uint16_t, Words>(), words)));
  };
  const MatrixLayout to = panel.layout, from = source.layout;
  for (int64_t row = 0; row < k; row += kFractalRows) {
    for (int64_t column = 0; column < n; column += kLanes) {
      const int64_t lane = column % kSumColumns;
      auto* out = reinterpret_cast<uint32_t*>(panel.data + to(row, column - lane) * sizeof(Factor)) + lane;
      transpose_words(
          source.data + from(row, column) * bytes_of(type), [&](int i, hn::Vec<Words> pairs) HWY_ATTR {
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
  using enum ElementType;
  if (source.type == F16) return transpose_fractals_of<F16, float>(panel, source, k, n);
  if (panel.type == F32) return transpose_fractals_of<BF16, float>(panel, source, k, n);
  transpose_fractals_of<BF16, hwy::bfloat16_t>(panel, source, k, n);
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
  } else if constexpr (hwy::IsSame<Factor, int8_t>()) {
    return hn::SumOfMulQuadAccumulate(d, hn::BitCast(hn::Repartition<uint8_t, Words>(), left),
                                      hn::BitCast(hn::Repartition<int8_t, Words>(), right), sum);
  } else {
    const hn::Repartition<Factor, Words> pairs;
    const auto a = hn::BitCast(pairs, left), b = hn::BitCast(pairs, right);
    V unused = hn::Zero(d);
    if constexpr (kHasDotProducts) return hn::ReorderWidenMulAccumulate(d, a, b, sum, unused);
    return hn::Add(sum, hn::WidenMulPairwiseAdd(d, a, b));
  }
}

template <class Factor>
constexpr int64_t kRunWords = Windows::kRun * sizeof(Factor) / sizeof(uint32_t);

template <class Factor>
const uint32_t* column_of_b(const Panels& panels, uint64_t column) {
  return reinterpret_cast<const uint32_t*>(panels.b) +
         column / kSumColumns * panels.runs * kRunWords<Factor> * kSumColumns + column % kSumColumns;
}

// What kByteOffsets adds to the sums of kLanes columns.
template <class Tag>
hn::Vec<Tag> excess_of_bytes(Tag d, const uint32_t* b, int64_t runs) {
  hn::Vec<Tag> parts[kRunWords<int8_t>];
  for (auto& part : parts) part = hn::Zero(d);
  for (int64_t run = 0; run < runs; ++run) {
    HWY_UNROLL(4) for (auto& part : parts) {
      part = multiply_add<int8_t>(hn::Set(Words(), kByteOffsets), hn::Load(Words(), b), part);
      b += kSumColumns;
    }
  }
  return hn::Add(hn::Add(parts[0], parts[1]), hn::Add(parts[2], parts[3]));
}

// Integer sums saturate. A panel is too short to overflow, so it is summed from `origin` and added at the
// end.
template <class Factor, int kRows, int kVectors, class Sum>
HWY_NOINLINE void multiply_block(const Panels& panels, const Sums& sums, const std::byte* first_row,
                                 const Sum* origin, int64_t row, int64_t column) {
  const hn::Rebind<Sum, Words> d;
  const int64_t start_step = first_row ? 0 : kSumColumns;
  const uint32_t* b[kVectors];
  Sum* out[kVectors];
  const Sum* start[kVectors];
  hn::Vec<decltype(d)> block[kRows][kVectors];
  HWY_UNROLL(3) for (int v = 0; v < kVectors; ++v) {
    const uint64_t first = column + v * kLanes, strip = first / kSumColumns, lane = first % kSumColumns;
    b[v] = column_of_b<Factor>(panels, first);
    out[v] = reinterpret_cast<Sum*>(sums.at(row, strip)) + lane;
    start[v] = first_row ? reinterpret_cast<const Sum*>(first_row) + first : out[v];
    HWY_UNROLL(8) for (int r = 0; r < kRows; ++r) {
      block[r][v] = hn::LoadU(d, hwy::IsFloat<Sum>() ? start[v] + r * start_step : origin + v * kLanes);
    }
  }

  if constexpr (hwy::IsSame<Factor, hwy::bfloat16_t>()) {
    if (panels.may_underflow || has_tiny_sum(block)) [[unlikely]]
      return multiply_block<SeparateBf16, kRows, kVectors>(panels, sums, first_row, origin, row, column);
  }

  const Factor* a[kRows];
  HWY_UNROLL(8)
  for (int r = 0; r < kRows; ++r)
    a[r] = reinterpret_cast<const Factor*>(panels.a) + panels.row_starts[row + r];
  constexpr int64_t kGroup = 4;
  const int64_t words = hwy::IsFloat<Sum>()
                            ? hwy::RoundUpTo(panels.used_of_run * kRunWords<Factor> / Windows::kRun, kGroup)
                            : kRunWords<Factor>;
  for (int64_t run = 0; run < panels.runs; ++run) {
    const int64_t first = panels.run_starts[run];
    HWY_UNROLL(1) for (int64_t group = 0; group < words; group += kGroup) {
      HWY_UNROLL(4) for (int64_t i = group; i < group + kGroup; ++i) {
        hn::Vec<Words> right[kVectors];
        HWY_UNROLL(3)
        for (int v = 0; v < kVectors; ++v)
          right[v] = hn::Load(Words(), b[v] + (run * kRunWords<Factor> + i) * kSumColumns);
        HWY_UNROLL(8) for (int r = 0; r < kRows; ++r) {
          const auto left = hn::Set(Words(), reinterpret_cast<const uint32_t*>(a[r] + first)[i]);
          HWY_UNROLL(3)
          for (int v = 0; v < kVectors; ++v) block[r][v] = multiply_add<Factor>(left, right[v], block[r][v]);
        }
      }
    }
  }

  HWY_UNROLL(3) for (int v = 0; v < kVectors; ++v) {
    HWY_UNROLL(8) for (int r = 0; r < kRows; ++r) {
      if constexpr (hwy::IsInteger<Sum>())
        block[r][v] = hn::SaturatedAdd(hn::LoadU(d, start[v] + r * start_step), block[r][v]);
      // All that the products of zeros would have done is to turn -0 into +0.
      if (words < kRunWords<Factor>) block[r][v] = hn::Add(block[r][v], hn::Zero(d));
      hn::StoreU(block[r][v], d, out[v] + r * kSumColumns);
    }
  }
}

template <class Factor, int kVectors>
void multiply_columns(const Panels& panels, const Sums& sums, const std::byte* first_row, int64_t column) {
  hwy::If<std::is_integral_v<Factor>, int32_t, float> origin[kVectors * kLanes] = {};
  if constexpr (hwy::IsSame<Factor, int8_t>()) {
    const hn::Rebind<int32_t, Words> d;
    for (int i = 0; i < kVectors * kLanes; i += kLanes)
      hn::StoreU(hn::Neg(excess_of_bytes(d, column_of_b<Factor>(panels, column + i), panels.runs)), d,
                 origin + i);
  }
  int64_t row = 0;
  for (; row + 1 < panels.m; row += kBlockRows)
    multiply_block<Factor, kBlockRows, kVectors>(panels, sums, first_row, origin, row, column);
  if (row < panels.m) multiply_block<Factor, 1, kVectors>(panels, sums, first_row, origin, row, column);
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
  if constexpr (kHasDotProducts) {
    if (panels.type == ElementType::I8) return multiply_as<int8_t>(panels, sums, first_row);
    multiply_as<hwy::bfloat16_t>(panels, sums, first_row);
  }
}

}  // namespace
}  // namespace belay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay {

HWY_EXPORT(has_dot_products_here);
HWY_EXPORT(widen_any_runs);
HWY_EXPORT(transpose_any_fractals);
HWY_EXPORT(adjust_words);
HWY_EXPORT(weave_rows);
HWY_EXPORT(lowest_exponent_here);
HWY_EXPORT(multiply_any);

bool has_dot_products() { return HWY_DYNAMIC_DISPATCH(has_dot_products_here)(); }

void widen_runs(const Matrix& panel, const Matrix& source, int64_t rows, int64_t columns) {
  HWY_DYNAMIC_DISPATCH(widen_any_runs)(panel, source, rows, columns);
}

void transpose_fractals(const Matrix& panel, const Matrix& source, int64_t k, int64_t n) {
  HWY_DYNAMIC_DISPATCH(transpose_any_fractals)(panel, source, k, n);
}

void form_words_of_a(const Matrix& panel, int64_t count) { HWY_DYNAMIC_DISPATCH(adjust_words)(panel, count); }
void form_words_of_b(const Matrix& panel, int64_t count) { HWY_DYNAMIC_DISPATCH(weave_rows)(panel, count); }

int lowest_exponent(const std::byte* panel, int64_t count) {
  return HWY_DYNAMIC_DISPATCH(lowest_exponent_here)(panel, count);
}

void multiply_panels(const Panels& panels, const Sums& sums, const std::byte* first_row) {
  HWY_DYNAMIC_DISPATCH(multiply_any)(panels, sums, first_row);
}

}  // namespace belay
#endif
