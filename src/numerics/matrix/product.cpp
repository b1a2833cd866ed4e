#include "numerics/matrix/product.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "belay/numerics/float_formats.h"
#include "belay/numerics/loops.h"
#include "belay/support/arithmetic.h"
#include "numerics/matrix/panels.h"
#include "numerics/scratch.h"

namespace belay {
namespace {

// Three strips of b fill half of a first-level cache, and the panels with their sums fit the second level.
constexpr int64_t kPanelM = 256, kPanelN = 384, kPanelLineBytes = 512;
// A k that is only a little longer is not worth cutting.
constexpr int64_t kLongestLineBytes = 640;

// The narrowest type of panel that holds both factors exactly.
ElementType panel_type(const Product& product) {
  const ElementType factor = product.a.type;
  if (is_integer(factor)) return has_dot_products() ? ElementType::I8 : ElementType::I16;
  const bool fits_bf16 = !product.a_scales && (factor == ElementType::BF16 || bits_of(factor) == 8);
  return fits_bf16 && has_dot_products() ? ElementType::BF16 : ElementType::F32;
}

// From the lowest exponent field of each factor. The last bits of all products must be worth a normal float.
bool may_underflow(int a_exponent, int b_exponent) {
  constexpr int kBias = 127, kMantissaBits = 7;
  return a_exponent == 0 || b_exponent == 0 ||
         a_exponent + b_exponent - 2 * (kBias + kMantissaBits) < 1 - kBias;
}

// Fills a panel, whose layout is dense once both of its sides are whole fractals. Returns that size.
int64_t widen(const Matrix& panel, const Matrix& source, int64_t rows, int64_t columns) {
  thread_local Scratch scratch;
  const int64_t count = round_up(rows, kFractalRows) * round_up(columns, kFractalRows);
  const bool has_runs = panel.type == ElementType::F32 && bits_of(source.type) == 16 &&
                        source.layout.columns.step == 1 && source.layout.columns.block() >= kSumColumns;
  const bool is_direct = has_runs || panel.type == source.type;
  const Matrix target =
      is_direct ? panel : Matrix{scratch.get(bytes_of(source.type, count)), source.type, panel.layout};
  if (count != rows * columns) std::memset(target.data, 0, bytes_of(target.type, count));
  has_runs ? widen_runs(target, source, rows, columns) : copy_matrix(target, source, rows, columns);
  if (!is_direct) convert_loop(panel.type, source.type)(count, panel.data, target.data);
  return count;
}

void round_to_hf32(const Matrix& panel, int64_t count, Hf32 hf32) {
  const uint32_t lost = 23 - hf32.mantissa_bits, even = hf32.ties_to_even;
  auto* bits = reinterpret_cast<uint32_t*>(panel.data);
  for (int64_t i = 0; i < count; ++i) {
    const bool is_finite = (bits[i] & 0x7F800000) != 0x7F800000;
    const uint32_t half = (1 << (lost - 1)) - (even & ~(bits[i] >> lost));
    bits[i] = is_finite ? (bits[i] + half) >> lost << lost : bits[i];
  }
}

float scale_at(const Matrix& scales, int64_t row, int64_t column) {
  static constexpr auto kValues = [] {
    std::array<float, 256> values{};
    for (uint32_t bits = 0; bits < 256; ++bits) values[bits] = decode_float(ElementType::F8E8M0, bits);
    return values;
  }();
  return kValues[static_cast<uint8_t>(*scales.at(row, column))];
}

// The start and the size of one block along an axis.
struct Span {
  int64_t first, size;

  Span(int64_t first, int64_t limit, int64_t end) : first(first), size(std::min(limit, end - first)) {}
  int64_t padded() const { return round_up(size, kFractalRows); }
};

void scale_a(const Matrix& panel, const Product& product, Span m, Span k) {
  for (int64_t row = 0; row < m.size; ++row) {
    for (int64_t column = 0; column < k.size; column += kSumColumns) {
      const float scale = scale_at(product.a_scales, m.first + row, (k.first + column) / kElementsPerScale);
      auto* line = reinterpret_cast<float*>(panel.data) + panel.layout(row, column);
      for (uint32_t i = 0; i < kSumColumns; ++i) line[i] *= scale;
    }
  }
}

void scale_b(const Matrix& panel, const Product& product, Span k, Span n) {
  for (int64_t column = 0; column < n.size; column += kSumColumns) {
    for (int64_t group = 0; group < k.size; group += kElementsPerScale) {
      float scales[kSumColumns] = {};
      for (int64_t i = 0; i < std::min<int64_t>(kSumColumns, n.size - column); ++i)
        scales[i] = scale_at(product.b_scales, (k.first + group) / kElementsPerScale, n.first + column + i);
      for (int64_t row = group; row < std::min(group + kElementsPerScale, k.size); ++row) {
        auto* line = reinterpret_cast<float*>(panel.data) + panel.layout(row, column);
        for (uint32_t i = 0; i < kSumColumns; ++i) line[i] *= scales[i];
      }
    }
  }
}

// How many of each run's elements, in fours, come before those that are +0 in all of these runs of 16-bit
// floats.
int64_t used_of_runs(std::span<const std::byte> runs) {
  using Run [[gnu::vector_size(2 * Windows::kRun)]] = uint64_t;
  Run any = {}, run;
  for (size_t at = 0; at < runs.size(); at += sizeof run) {
    std::memcpy(&run, &runs[at], sizeof run);
    any |= run;
  }
  return any[3] ? 16 : any[2] ? 12 : any[1] ? 8 : 4;
}

// A convolution's channels are padded with zeros, which are most of the work if it has only three.
int64_t used_of_run(const Product& product) {
  if (!product.a_windows || bits_of(product.a.type) != 16) return Windows::kRun;
  const std::span b(product.b.data, bytes_of(product.b.type, product.k * round_up(product.n, kFractalRows)));
  // Where nothing is padded, the first run nearly always tells.
  if (used_of_runs(b.first(2 * Windows::kRun)) == Windows::kRun) return Windows::kRun;
  return std::max(used_of_runs(product.a_windows->elements), used_of_runs(b));
}

// Provides the left factor, a panel at a time.
class LeftPanels {
 public:
  LeftPanels(const Product& product, ElementType type) : product_(product), type_(type) {
    if (!product.a_windows) return;
    const int64_t count = product.a_windows->elements.size() / bytes_of(product.a.type);
    windows_ = memory(count);
    convert_loop(type, product.a.type)(count, windows_, product.a_windows->elements.data());
    finish({windows_, type}, count);
  }

  // Of the latest panel, if it is of BF16.
  int exponent() const { return exponent_; }

  void provide(Panels& panels, Span m, Span k) {
    if (windows_) {
      panels.a = windows_;
      panels.row_starts = &product_.a_windows->row_starts[m.first];
      panels.run_starts = &product_.a_windows->run_starts[k.first / Windows::kRun];
      return;
    }
    const Matrix panel{memory(m.padded() * k.padded()), type_, MatrixLayout::row_major(k.padded())};
    const int64_t count = widen(panel, product_.a.from(m.first, k.first), m.size, k.size);
    if (product_.hf32.mantissa_bits) round_to_hf32(panel, count, product_.hf32);
    if (product_.a_scales) scale_a(panel, product_, m, k);
    finish(panel, count);
    for (int64_t row = 0; row < m.padded(); ++row) row_starts_[row] = panel.layout.rows(row);
    for (int64_t run = 0; run < panels.runs; ++run) run_starts_[run] = run * Windows::kRun;
    panels.a = panel.data;
    panels.row_starts = row_starts_;
    panels.run_starts = run_starts_;
  }

 private:
  void finish(const Matrix& panel, int64_t count) {
    if (type_ != ElementType::F32) form_words_of_a(panel, count);
    if (type_ == ElementType::BF16) exponent_ = lowest_exponent(panel.data, count);
  }

  std::byte* memory(int64_t count) const {
    thread_local Scratch scratch;
    return scratch.get(round_up(bytes_of(type_, count), kFractalBytes));
  }

  const Product& product_;
  ElementType type_;
  std::byte* windows_ = nullptr;
  int exponent_ = 0;
  int32_t row_starts_[kPanelM], run_starts_[kLongestLineBytes / Windows::kRun];
};

const std::byte* panel_of_b(const Product& product, ElementType type, Span k, Span n) {
  thread_local Scratch scratch;
  const Matrix panel{scratch.get(bytes_of(type, k.padded() * n.padded())), type,
                     MatrixLayout::strips(kSumColumns, kSumColumns * k.padded())};
  const Matrix source = product.b.from(k.first, n.first);
  const bool is_in_fractals = bits_of(source.type) == 16 && source.layout.rows.step == 1 &&
                              source.layout.columns.step == kFractalRows;
  if (is_in_fractals && k.size == k.padded() && n.size == n.padded()) {
    transpose_fractals(panel, source, k.size, n.size);
    return panel.data;
  }
  const int64_t count = widen(panel, source, k.size, n.size);
  if (product.hf32.mantissa_bits) round_to_hf32(panel, count, product.hf32);
  if (product.b_scales) scale_b(panel, product, k, n);
  if (type != ElementType::F32) form_words_of_b(panel, count);
  return panel.data;
}

}  // namespace

void multiply(const Product& product, const Sums& sums) {
  const ElementType type = panel_type(product);
  const int64_t panel_k =
      product.k * bytes_of(type) <= kLongestLineBytes ? product.k : kPanelLineBytes / bytes_of(type);
  const int64_t used = used_of_run(product);
  LeftPanels left(product, type);
  for (int64_t n0 = 0; n0 < product.n; n0 += kPanelN) {
    const Span n(n0, kPanelN, product.n);
    uint32_t first_row[kPanelN];
    const bool starts_afresh = product.bias || !product.accumulates;
    if (starts_afresh) std::fill_n(first_row, n.padded(), 0);
    if (product.bias) std::memcpy(first_row, product.bias + 4 * n0, 4 * n.size);

    for (int64_t k0 = 0; k0 < product.k; k0 += panel_k) {
      const Span k(k0, panel_k, product.k);
      Panels panels{.type = type,
                    .b = panel_of_b(product, type, k, n),
                    .n = n.size,
                    .runs = k.padded() / Windows::kRun,
                    .used_of_run = used};
      const int b_exponent =
          type == ElementType::BF16 ? lowest_exponent(panels.b, k.padded() * n.padded()) : 0;
      for (int64_t m0 = 0; m0 < product.m; m0 += kPanelM) {
        const Span m(m0, kPanelM, product.m);
        panels.m = m.size;
        left.provide(panels, m, k);
        panels.may_underflow = may_underflow(left.exponent(), b_exponent);
        multiply_panels(panels, sums.from(m0, n0),
                        starts_afresh && k0 == 0 ? reinterpret_cast<std::byte*>(first_row) : nullptr);
      }
    }
  }
}

Matrix expand_sparse(const Matrix& kept, const std::byte* indices, const MatrixLayout& index_layout,
                     int64_t k, int64_t n) {
  thread_local Scratch scratch;
  const Matrix dense{scratch.get(k * n), kept.type, MatrixLayout::row_major(k).transposed()};
  for (int64_t column = 0; column < n; ++column) {
    for (int64_t group = 0; 4 * group < k; ++group) {
      int8_t four[5] = {};
      // The first of a pair is among the first three of its four, and the second among the last three.
      for (int second = 0; second < 2; ++second) {
        const int64_t position = index_layout(2 * group + second, column);
        const int index = static_cast<int>(indices[position / 4]) >> position % 4 * 2 & 3;
        four[index + second] += static_cast<int8_t>(*kept.at(2 * group + second, column));
      }
      for (int64_t i = 0; i < std::min<int64_t>(4, k - 4 * group); ++i)
        *dense.at(4 * group + i, column) = static_cast<std::byte>(four[i]);
    }
  }
  return dense;
}

}  // namespace belay
