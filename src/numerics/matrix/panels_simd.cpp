// The inner loop of every matrix product: a block of sums stays in registers while k runs.

#include "numerics/matrix/panels.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "numerics/matrix/panels_simd.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace belay::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, kSumColumns>;
constexpr int kLanes = hn::MaxLanes(Floats());
// With three vectors to a row, the sums take three quarters of the registers.
constexpr int kBlockRows = HWY_REGISTERS / 4;

// Integer factors are multiplied as floats: a panel is too short for their sums to pass 2^24.
template <class Sum, int kRows, int kVectors>
HWY_NOINLINE void multiply_block(const Panels& panels, const Sums& sums, const Sum* first_row, int64_t row,
                                 int64_t column) {
  const Floats d;
  const hn::Rebind<Sum, Floats> d_sum;
  const float* b[kVectors];
  Sum* out[kVectors];
  const Sum* start[kVectors];
  const int64_t start_step = first_row ? 0 : kSumColumns;
  hn::Vec<Floats> block[kRows][kVectors];
  HWY_UNROLL(3) for (int v = 0; v < kVectors; ++v) {
    const uint64_t first = column + v * kLanes, strip = first / kSumColumns, lane = first % kSumColumns;
    b[v] = panels.b + strip * panels.panel_step + lane;
    out[v] = reinterpret_cast<Sum*>(sums.at(row, strip)) + lane;
    start[v] = first_row ? first_row + first : out[v];
    HWY_UNROLL(8) for (int r = 0; r < kRows; ++r) {
      if constexpr (hwy::IsFloat<Sum>()) {
        block[r][v] = hn::LoadU(d, start[v] + r * start_step);
      } else {
        block[r][v] = hn::Zero(d);
      }
    }
  }

  const float* band = panels.a + row / kFractalRows * panels.panel_step + row % kFractalRows * kSumColumns;
  for (int64_t k0 = 0, k = panels.k; k0 < k; k0 += kSumColumns) {
    const float* a = band + k0 * kFractalRows;
    const int64_t depth = HWY_MIN(k - k0, kSumColumns);
    for (int64_t i = 0; i < depth; ++i) {
      hn::Vec<Floats> right[kVectors];
      HWY_UNROLL(3) for (int v = 0; v < kVectors; ++v) right[v] = hn::Load(d, b[v] + (k0 + i) * kSumColumns);
      HWY_UNROLL(8) for (int r = 0; r < kRows; ++r) {
        const auto left = hn::Set(d, a[r * kSumColumns + i]);
        HWY_UNROLL(3)
        for (int v = 0; v < kVectors; ++v) block[r][v] = hn::MulAdd(left, right[v], block[r][v]);
      }
    }
  }

  HWY_UNROLL(3) for (int v = 0; v < kVectors; ++v) {
    HWY_UNROLL(8) for (int r = 0; r < kRows; ++r) {
      if constexpr (hwy::IsFloat<Sum>()) {
        hn::StoreU(block[r][v], d, out[v] + r * kSumColumns);
      } else {
        const auto before = hn::LoadU(d_sum, start[v] + r * start_step);
        hn::StoreU(hn::SaturatedAdd(before, hn::ConvertInRangeTo(d_sum, block[r][v])), d_sum,
                   out[v] + r * kSumColumns);
      }
    }
  }
}

template <class Sum, int kVectors>
void multiply_columns(const Panels& panels, const Sums& sums, const Sum* first_row, int64_t column) {
  int64_t row = 0;
  for (; row + 1 < panels.m; row += kBlockRows)
    multiply_block<Sum, kBlockRows, kVectors>(panels, sums, first_row, row, column);
  if (row < panels.m) multiply_block<Sum, 1, kVectors>(panels, sums, first_row, row, column);
}

template <class Sum>
void multiply_as(const Panels& panels, const Sums& sums, const std::byte* first_row_bytes) {
  const auto* first_row = reinterpret_cast<const Sum*>(first_row_bytes);
  const int64_t end = hwy::RoundUpTo(panels.n, kSumColumns);
  for (int64_t column = 0; column < end;) {
    // Two blocks of two vectors are faster than one of three and one of one.
    const int64_t left = (end - column) / kLanes, vectors = left == 4 ? 2 : HWY_MIN(left, 3);
    if (vectors == 3) multiply_columns<Sum, 3>(panels, sums, first_row, column);
    if (vectors == 2) multiply_columns<Sum, 2>(panels, sums, first_row, column);
    if (vectors == 1) multiply_columns<Sum, 1>(panels, sums, first_row, column);
    column += vectors * kLanes;
  }
}

void multiply_any(const Panels& panels, const Sums& sums, const std::byte* first_row) {
  if (sums.type == ElementType::F32) return multiply_as<float>(panels, sums, first_row);
  multiply_as<int32_t>(panels, sums, first_row);
}

}  // namespace
}  // namespace belay::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace belay {

HWY_EXPORT(multiply_any);

void multiply_panels(const Panels& panels, const Sums& sums, const std::byte* first_row) {
  HWY_DYNAMIC_DISPATCH(multiply_any)(panels, sums, first_row);
}

}  // namespace belay
#endif
