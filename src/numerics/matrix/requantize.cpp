#include "numerics/matrix/requantize.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "belay/numerics/loops.h"
#include "belay/support/arithmetic.h"
#include "numerics/scratch.h"

namespace belay {
namespace {

// Rows converted at a time: few enough to stay in cache until they are laid out.
constexpr int64_t kBandRows = 32;

// The scales of one strip, taken apart.
struct StripScales {
  float factor[kSumColumns];
  int32_t shift[kSumColumns];  // 0 for none.
  int32_t offset[kSumColumns];
  int32_t lowest[kSumColumns];  // Of an 8-bit result.
  bool shifts = false;

  StripScales(const Requantization& how, int64_t first, int64_t n) {
    for (uint32_t i = 0; i < kSumColumns; ++i) {
      uint64_t scale = how.scale;
      if (how.column_scales)
        std::memcpy(&scale, how.column_scales + std::min(first + i, n - 1), sizeof scale);
      factor[i] = std::bit_cast<float>(static_cast<uint32_t>(scale) & 0xFFFFE000);
      shift[i] = how.has_shift && (scale >> 36 & 1) ? (scale >> 32 & 0xF) + 1 : 0;
      offset[i] = static_cast<int32_t>((scale >> 37 & 0x1FF) ^ 0x100) - 0x100;
      lowest[i] = scale >> 46 & 1 ? -128 : 0;
      shifts |= shift[i] != 0;
    }
  }
};

using Rows = float (*)[kSumColumns];

void scale_strip(Rows out, const std::byte* sums, ElementType type, int64_t rows, const StripScales& scales) {
  const auto* integers = reinterpret_cast<const int32_t (*)[kSumColumns]>(sums);
  const auto* floats = reinterpret_cast<const float (*)[kSumColumns]>(sums);
  const auto scale_each = [&](auto value_at) {
    for (int64_t row = 0; row < rows; ++row)
      for (uint32_t i = 0; i < kSumColumns; ++i) out[row][i] = value_at(row, i) * scales.factor[i];
  };
  if (type == ElementType::F32) return scale_each([&](int64_t row, uint32_t i) { return floats[row][i]; });
  if (!scales.shifts) return scale_each([&](int64_t row, uint32_t i) { return integers[row][i]; });
  scale_each([&](int64_t row, uint32_t i) {
    return scales.shift[i] ? std::clamp(integers[row][i] >> scales.shift[i], -32768, 32767)
                           : integers[row][i];
  });
}

// An 8-bit integer is rounded into 9 bits, offset, and then saturated.
void narrow_to_bytes(std::byte* out, Rows values, int64_t rows, const StripScales& scales) {
  int32_t whole[kBandRows][kSumColumns];
  convert_loop(ElementType::I32, ElementType::F32, Rounding::NearestEven, Overflow::Saturate)(
      rows * kSumColumns, whole, values);
  for (int64_t row = 0; row < rows; ++row) {
    for (uint32_t i = 0; i < kSumColumns; ++i) {
      const int32_t value = std::clamp(whole[row][i], -256, 255) + scales.offset[i];
      out[row * kSumColumns + i] =
          static_cast<std::byte>(std::clamp(value, scales.lowest[i], scales.lowest[i] + 255));
    }
  }
}

}  // namespace

void requantize(const Matrix& to, const Sums& sums, int64_t m, int64_t n, const Requantization& how) {
  if (to.type == sums.type && !how.relu && !how.is_scaled)
    return copy_matrix(to, {sums.data, sums.type, sums.layout()}, m, n);

  thread_local Scratch scratch;
  const int64_t strips = ceil_div(n, kSumColumns);
  const Matrix band{scratch.get(bytes_of(to.type, strips * kBandRows * kSumColumns)), to.type,
                    MatrixLayout::strips(kSumColumns, kBandRows * kSumColumns)};
  const ElementType wide = how.is_scaled ? ElementType::F32 : sums.type;
  const Loop narrow = convert_loop(to.type, wide, how.rounding, how.overflow);
  const Loop maximum = arithmetic_loop(Op::Max, sums.type);
  const uint32_t zero = 0;

  for (int64_t row = 0; row < m; row += kBandRows) {
    const int64_t rows = std::min(kBandRows, m - row), count = rows * kSumColumns;
    for (int64_t strip = 0; strip < strips; ++strip) {
      alignas(64) float values[kBandRows][kSumColumns];
      const std::byte* in = sums.at(row, strip);
      std::byte* out = band.at(0, strip * kSumColumns);
      if (how.relu) {
        maximum(count, values, in, scalar(&zero));
        in = reinterpret_cast<std::byte*>(values);
      }
      if (!how.is_scaled) {
        narrow(count, out, in);
        continue;
      }
      alignas(64) float scaled[kBandRows][kSumColumns];
      const StripScales scales(how, strip * kSumColumns, n);
      scale_strip(scaled, in, sums.type, rows, scales);
      if (to.type == ElementType::I8 || to.type == ElementType::U8) {
        narrow_to_bytes(out, scaled, rows, scales);
      } else {
        narrow(count, out, scaled);
      }
    }
    copy_matrix(to.from(row, 0), band, rows, n);
  }
}

}  // namespace belay
