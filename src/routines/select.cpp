// Routines that choose among elements: by a mask, or by rank.

#include <cstring>

#include "belay/numerics/loops.h"
#include "belay/numerics/numbers.h"
#include "belay/routines/arrange.h"
#include "belay/support/arithmetic.h"
#include "numerics/gather.h"
#include "numerics/scratch.h"
#include "numerics/sort.h"
#include "routines/demands.h"
#include "routines/staged.h"

namespace belay {
namespace {

constexpr uint32_t kSortedRun = 32;

thread_local Scratch chosen, offsets, results;

// Through a copy, because the result may take the source's place.
void take(ElementType type, std::span<const uint32_t> positions, std::byte* result, const std::byte* source) {
  const uint32_t size = bytes_of(type);
  uint32_t* bytes = offsets.get<uint32_t>(positions.size());
  std::byte* taken = results.get(positions.size() * size);
  arithmetic_loop(Op::Mul, ElementType::U32)(positions.size(), bytes, positions.data(), scalar(&size));
  gather(size, {bytes, positions.size()}, taken, source);
  std::memcpy(result, taken, positions.size() * size);
}

}  // namespace

void filter(const Call& call, const Filter& f) {
  if (!is_vector_core(call) || f.src.rows == 0 || f.src.columns == 0 ||
      !require(call, f.mask.columns <= f.mask.pitch,
               "needs {} mask elements for each row, and maskLastAxis is {}", f.mask.columns, f.mask.pitch))
    return;
  issue_unstaged(
      call, {temporary(f.scratch), output("dst", f.dst), input("src", f.src), input("mask", f.mask)},
      [f](View, View dst, View src, View mask) {
        const uint32_t columns = f.src.columns;
        const uint64_t zero = 0, scale = encode_float(f.src.type, f.scale);
        const Loop is_set = compare_loop(Comparison::NotEqual, integer_type(bits_of(f.mask.type), false));
        const Loop select = select_loop(f.src.type), multiply = arithmetic_loop(Op::Mul, f.src.type);
        std::byte* packed = chosen.get(ceil_div(columns, 8));
        for (uint32_t row = 0; row < f.src.rows; ++row) {
          const std::byte* bits = f.mask_is_bits ? mask.row<std::byte>(row) : packed;
          if (!f.mask_is_bits) is_set(columns, packed, mask.row(row), scalar(&zero));
          const Source kept = src.row(row), other = scalar(&f.bits);
          select(columns, dst.row(row), f.keeps ? kept : other, f.keeps ? other : kept, bits);
          if (f.scale != 1) multiply(columns, dst.row(row), dst.row(row), scalar(&scale));
        }
      });
}

void rank_rows(const Call& call, const Ranking& r) {
  if (!is_vector_core(call) || r.src.rows == 0 || r.src.columns == 0 ||
      !require_range(call, "k", r.dst.columns, 1, r.src.columns))
    return;
  if (r.merges) expect_multiple(call, "the length of a row", r.src.pitch, kSortedRun);
  const SortOrder order = r.falling  ? SortOrder::Falling
                          : r.merges ? SortOrder::RisingAfterNan
                                     : SortOrder::Rising;
  issue_unstaged(call,
                 {temporary(r.scratch), output("dstValue", r.dst), output("dstIndex", r.dst_indices),
                  input("src", r.src), input("srcIndex", r.src_indices), input("finish", r.finished)},
                 [r, order](View, View dst, View dst_indices, View src, View src_indices, View finished) {
                   const std::span positions(chosen.get<uint32_t>(r.dst.columns), r.dst.columns);
                   for (uint32_t row = 0; row < r.src.rows; ++row) {
                     rank(r.src.type, order, r.src.columns, src.row(row), positions);
                     take(r.src.type, positions, dst.row<std::byte>(row), src.row<std::byte>(row));
                     if (finished && *finished.row<bool>(row)) {
                       std::fill_n(dst_indices.row<uint32_t>(row), positions.size(), r.src.columns);
                     } else if (src_indices) {
                       take(r.src_indices.type, positions, dst_indices.row<std::byte>(row),
                            src_indices.row<std::byte>(r.src_indices.rows > 1 ? row : 0));
                     } else if (dst_indices) {
                       std::ranges::copy(positions, dst_indices.row<uint32_t>(row));
                     }
                   }
                 });
}

}  // namespace belay
