#include <cstring>

#include "belay/instructions/permute.h"
#include "belay/support/arithmetic.h"
#include "instructions/copy/rearranged.h"
#include "instructions/limits.h"
#include "instructions/vector/repeats.h"
#include "numerics/scratch.h"

namespace belay {
namespace {

thread_local Scratch before, after;

Rearrangement transposition(int64_t element, uint64_t count, int64_t rows, int64_t columns) {
  const int64_t matrix = rows * columns * element;
  return Rearrangement(element)
      .along(rows, element, columns * element)
      .along(columns, rows * element, element)
      .along(count, matrix, matrix);
}

// One side of a block transposition.
class ListedBlocks {
 public:
  ListedBlocks(const Call& call, const BlockList& list, unsigned element_bytes, int64_t times)
      : run_(element_bytes == 1 ? kBlockBytes / 2 : kBlockBytes),
        stride_(list.stride * kBlockBytes),
        times_(times),
        ub_(local_region(call, Space::UB, uint64_t{0})) {
    // The card adds the stride before a lone repeat.
    const int64_t shift = (times == 1 ? stride_ : 0) + (element_bytes == 1 && list.high_half ? run_ : 0);
    for (int i = 0; i < kTransposedBlocks; ++i) {
      const int64_t offset = local_region(call, Space::UB, list.addresses[i]).data - ub_.data;
      is_aligned_ &= offset % kBlockBytes == 0;
      offsets_[i] = offset + shift;
    }
  }

  bool is_aligned() const { return is_aligned_; }

  // An irregular list needs its positions spelled out, and `spelled` keeps them.
  Operand describe(const char* role, Access access, std::vector<int64_t>& spelled) const {
    const int64_t step = offsets_[1] - offsets_[0];
    const Region first = ub_.offset_by(offsets_[0]);
    if (std::ranges::adjacent_find(offsets_, [&](int64_t a, int64_t b) { return b - a != step; }) ==
        offsets_.end()) {
      const Rearrangement blocks =
          Rearrangement(run_).along(kTransposedBlocks, step, step).along(times_, stride_, stride_);
      return operand(role, access, first, source_of(blocks), run_);
    }
    for (int64_t repeat = 0; repeat < times_; ++repeat)
      for (const int64_t offset : offsets_) spelled.push_back(offset - offsets_[0] + repeat * stride_);
    return operand(role, access, first, Footprint::indexed(run_, spelled.data(), spelled.size()), run_);
  }

  // Calls move(block, place in a dense stream of blocks, size).
  template <class Move>
  void for_each_block(std::byte* first, std::byte* dense, const Move& move) const {
    for (int64_t repeat = 0; repeat < times_; ++repeat)
      for (const int64_t offset : offsets_) {
        std::byte* block = first + (offset - offsets_[0]) + repeat * stride_;
        // Constant sizes make single instructions of the moves.
        run_ == kBlockBytes ? move(block, dense, kBlockBytes) : move(block, dense, kBlockBytes / 2);
        dense += run_;
      }
  }

  int64_t run() const { return run_; }

 private:
  int64_t run_, stride_, times_;
  Region ub_;
  bool is_aligned_ = true;
  std::array<int64_t, kTransposedBlocks> offsets_;
};

struct AddressRegisters {
  uint64_t addresses[9 * 8];
};

bool require_even(const Call& call, int64_t count) {
  return require(call, count >= 0 && count % 2 == 0, "count is {}, and must be even", count);
}

}  // namespace

void copy_repeats(const Call& call, unsigned bits, const Region& dst, Strides dst_strides, const Region& src,
                  Strides src_strides, const Coverage& coverage) {
  const Repeats repeats = resolve(call, coverage, bits);
  if (repeats.is_empty() || !require_range(call, "dstRepeatSize", dst_strides.repeat, 0, 4095) ||
      !require_range(call, "srcRepeatSize", src_strides.repeat, 0, 4095))
    return;
  if (repeats.is_contiguous || !vector_registers(call).is_counting())
    return issue_copy(call, Pipe::V, writes("dst", dst, repeats.footprint(bits, dst_strides)),
                      reads("src", src, repeats.footprint(bits, src_strides)));

  const uint64_t bytes = ceil_div(repeats.count * bits, 8), blocks = bytes / kBlockBytes;
  const auto copy = [&](uint64_t first_block, uint64_t count, uint64_t run) {
    const auto side = [&](const char* role, Access access, const Region& region, Strides strides) {
      return operand(role, access, region.offset_by(first_block * strides.block * kBlockBytes),
                     Footprint::dense(run)
                         .repeated(count, strides.block * kBlockBytes)
                         .repeated(coverage.count, strides.repeat * kBlockBytes));
    };
    if (run * count * coverage.count != 0)
      issue_copy(call, Pipe::V, side("dst", Access::Write, dst, dst_strides),
                 side("src", Access::Read, src, src_strides));
  };
  copy(0, blocks, kBlockBytes);
  copy(blocks, 1, bytes % kBlockBytes);
}

void broadcast_to_blocks(const Call& call, unsigned element_bytes, const Region& dst, Strides strides,
                         const Region& src, int64_t times) {
  if (!is_vector_core(call)) return;
  issue_rearrangement(
      call, Pipe::V, dst, src,
      Rearrangement(element_bytes)
          .along(kBlockBytes / element_bytes, element_bytes, 0)
          .along(kBlocksPerRepeat, std::max<int64_t>(strides.block, 1) * kBlockBytes, element_bytes)
          .along(times, strides.repeat * kBlockBytes, kBlocksPerRepeat * element_bytes));
}

void interleave(const Call& call, unsigned element_bytes, const Region (&dst)[2], const Region (&src)[2],
                int64_t count) {
  if (!is_vector_core(call) || !require_even(call, count) || count == 0) return;
  const Footprint all = Footprint::dense(count * element_bytes);
  issue(call, Pipe::V, 0,
        {writes("dst0", dst[0], all), writes("dst1", dst[1], all), reads("src0", src[0], all),
         reads("src1", src[1], all)},
        [=](Operands operands) {
          const Rearrangement half = Rearrangement(element_bytes)
                                         .along(2, element_bytes, operands[3].data() - operands[2].data())
                                         .along(count / 2, 2 * element_bytes, element_bytes);
          for (int i = 0; i < 2; ++i) half.run(operands[i].data(), operands[2].data() + i * all.length / 2);
        });
}

void deinterleave(const Call& call, unsigned element_bytes, const Region (&dst)[2], const Region* src,
                  unsigned sources, int64_t count) {
  if (!is_vector_core(call) || !require_even(call, count) || count == 0) return;
  const uint64_t half_bytes = count / 2 * element_bytes;
  const Footprint read = Footprint::dense(2 * half_bytes), written = Footprint::dense(sources * half_bytes);
  Operand operands[] = {writes("dst0", dst[0], written), writes("dst1", dst[1], written),
                        reads("src0", src[0], read), reads("src1", src[sources - 1], read)};
  issue({call, Pipe::V, 0, operands, 2 + sources}, [=](Operands all) {
    const Rearrangement alternate =
        Rearrangement(element_bytes).along(count / 2, element_bytes, 2 * element_bytes);
    for (unsigned from = 0; from < sources; ++from)
      for (unsigned to = 0; to < 2; ++to)
        alternate.run(all[to].data() + from * half_bytes, all[2 + from].data() + to * element_bytes);
  });
}

void claim_transpose_scratch(const Call& call, unsigned element_bytes, const Region& scratch,
                             uint64_t tiles) {
  const uint64_t tile_bytes = kBlockBytes * (element_bytes == 1 ? 32 : 16);
  if (is_vector_core(call))
    issue(call, Pipe::V, 0,
          {operand("sharedTmpBuffer", Access::Scratch, scratch, Footprint::dense(tiles * tile_bytes))},
          [](Operands) {});
}

void transpose_matrices(const Call& call, unsigned element_bytes, const Region& dst, const Region& src,
                        uint64_t count, uint64_t rows, uint64_t columns) {
  const Footprint all = Footprint::dense(count * rows * columns * element_bytes);
  if (!is_vector_core(call) || all.length == 0) return;
  issue(call, Pipe::V, 0, {writes("dst", dst, all), reads("src", src, all)}, [=](Operands operands) {
    const std::byte* from = operands[1].data();
    if (operands[0].extent().overlaps(operands[1].extent()))
      from = static_cast<std::byte*>(std::memcpy(before.get(all.length), from, all.length));
    transposition(element_bytes, count, rows, columns).run(operands[0].data(), from);
  });
}

uint64_t* address_registers(const Call& call, unsigned index) {
  return call.core->state<AddressRegisters>().addresses + index % 8 * 8;
}

void transpose_blocks(const Call& call, unsigned element_bytes, const BlockList& dst, const BlockList& src,
                      int64_t times) {
  if (!is_vector_core(call) || times == 0) return;
  const ListedBlocks to(call, dst, element_bytes, times), from(call, src, element_bytes, times);
  if (!to.is_aligned() || !from.is_aligned())
    return report(call, Rule::Misaligned, Severity::Error,
                  "has an address in {} that is not a multiple of 32",
                  to.is_aligned() ? "srcList" : "dstList");
  const auto spelled = std::make_shared<std::array<std::vector<int64_t>, 2>>();
  issue(
      call, Pipe::V, 0,
      {to.describe("dstList", Access::Write, (*spelled)[0]),
       from.describe("srcList", Access::Read, (*spelled)[1])},
      [=, keep_alive = spelled](Operands operands) {
        const uint64_t bytes = times * kTransposedBlocks * from.run();
        std::byte *rows = before.get(bytes), *columns = after.get(bytes);
        from.for_each_block(operands[1].data(), rows,
                            [](auto* block, auto* dense, size_t size) { std::memcpy(dense, block, size); });
        transposition(element_bytes, times, kTransposedBlocks, from.run() / element_bytes).run(columns, rows);
        to.for_each_block(operands[0].data(), columns,
                          [](auto* block, auto* dense, size_t size) { std::memcpy(block, dense, size); });
      });
}

}  // namespace belay
