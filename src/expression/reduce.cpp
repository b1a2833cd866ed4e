#include "expression/reduce.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "belay/support/arithmetic.h"
#include "belay/support/thread_pool.h"
#include "expression/evaluate.h"
#include "numerics/reduction.h"
#include "numerics/scratch.h"

namespace belay {
namespace {

// The program's results pass through a block of this size, which stays in the nearest cache.
constexpr int64_t kBlockSize = 24 << 10;
constexpr int64_t kWidestRowBytes = 4 << 10;
// From this length a run of reduced elements is cheaper to reduce where it lies than to transpose.
constexpr int64_t kLongRun = 32;
constexpr int64_t kLeastRowLength = 256;
constexpr uint32_t kTileAxes = 4;
constexpr int64_t kElementsPerTask = 64 << 10;
constexpr int64_t kMostTasks = 32;

Reduction reduction_of(Op op) {
  return op == Op::Add   ? Reduction::Sum
         : op == Op::Mul ? Reduction::Product
         : op == Op::Max ? Reduction::Max
                         : Reduction::Min;
}

// A block is a tile of the kept axes by a tile of the reduced ones.
class Blocks {
 public:
  explicit Blocks(const TensorReduction& work) : work_(work) {
    const GraphAxes::Axis& inner = work.reduced.axes[0];
    const int64_t run = work.reduced.rank != 0 && inner.strides[0] == 1 ? inner.length : 1;
    is_by_rows_ = run >= kLongRun && work.type != ElementType::F64 && !is_complex(work.type);
    const int64_t room = kBlockSize / bytes_;
    const int64_t row = std::min(work.reduced.count(), is_by_rows_ ? std::max(run, kLeastRowLength) : run);
    width_ = std::clamp<int64_t>(room / row, 1, kWidestRowBytes / bytes_);
    depth_ = room / tile_at(work.kept, 0, width_, kTileAxes).count;
  }

  int64_t kept_tiles() const { return ceil_div(work_.kept.count(), width_); }
  int64_t reduced_tiles() const { return ceil_div(work_.reduced.count(), depth_); }

  // Delivers one share of the results, each from one piece of its elements.
  void run(int64_t share, int64_t shares, int64_t piece, int64_t pieces,
           TensorReduction::Deliver deliver) const {
    thread_local Scratch scratch;
    std::byte *block = scratch.get(kBlockSize + kWidestRowBytes), *totals = block + kBlockSize;
    const Share results = share_of(work_.kept, width_, kTileAxes, share, shares);
    const Share elements = share_of(work_.reduced, depth_, kTileAxes, piece, pieces);
    Tile kept, reduced;
    for (int64_t first = results.first; first < results.end; first += kept.count) {
      kept = tile_at(work_.kept, first, width_, kTileAxes);
      for (int64_t next = elements.first; next < elements.end; next += reduced.count) {
        reduced = tile_at(work_.reduced, next, depth_, kTileAxes);
        fill(block, kept, reduced);
        fold(block, kept.count, reduced.count);
        if (next == elements.first) {
          std::memcpy(totals, block, kept.count * bytes_);
        } else {
          combine_(kept.count, totals, totals, block);
        }
      }
      deliver(first, kept.count, totals);
    }
  }

 private:
  void fill(std::byte* block, const Tile& kept, const Tile& reduced) const {
    const size_t operands = 1 + work_.inputs.size();
    int64_t shape[2 * kTileAxes], strides[Program::kMaxOperands][2 * kTileAxes];
    size_t rank = 0;
    int64_t dense = 1;
    for (const Tile* tile : {is_by_rows_ ? &reduced : &kept, is_by_rows_ ? &kept : &reduced}) {
      for (uint32_t axis = 0; axis < std::min(tile->rank, tile->space->rank); ++axis, ++rank) {
        strides[0][rank] = dense;
        dense *= shape[rank] = tile->lengths[axis];
        for (size_t i = 1; i < operands; ++i)
          strides[i][rank] = tile->space->axes[axis].strides[work_.inputs[i - 1].index];
      }
    }
    Array arrays[Program::kMaxOperands] = {{block, work_.type, rank, shape, strides[0]}};
    for (size_t i = 1; i < operands; ++i) {
      const auto& [data, type, index] = work_.inputs[i - 1];
      const int64_t offset = offset_of(kept, index) + offset_of(reduced, index);
      arrays[i] = {data + offset * int64_t(bytes_of(type)), type, rank, shape, strides[i]};
    }
    evaluate(work_.program, {arrays, operands});
  }

  // Leaves the results at the block's start.
  void fold(std::byte* block, int64_t results, int64_t each) const {
    if (!is_by_rows_) return fold_halves(combine_, block, each, results);
    reduce_rows(reduction_of(work_.op), work_.type, results, each, each, block, block);
  }

  const TensorReduction& work_;
  const int64_t bytes_ = bytes_of(work_.type);
  const Loop combine_ = arithmetic_loop(work_.op, work_.type);
  bool is_by_rows_;        // Whether each result has a row of the block, or a column.
  int64_t width_, depth_;  // The most kept and reduced elements in a block.
};

}  // namespace

void fold_halves(const Loop& combine, std::byte* matrix, uint64_t rows, uint64_t columns) {
  const uint64_t row_bytes = columns * combine.result_bits() / 8;
  for (; rows > 1; rows -= rows / 2)
    combine(rows / 2 * columns, matrix, matrix, matrix + (rows - rows / 2) * row_bytes);
}

void TensorReduction::run(Deliver deliver) const {
  const Blocks blocks(*this);
  const int64_t results = kept.count();
  const int64_t tasks = std::clamp<int64_t>(results * reduced.count() / kElementsPerTask, 1, kMostTasks);
  const int64_t shares = std::min(tasks, blocks.kept_tiles()),
                pieces = std::min(tasks / shares, blocks.reduced_tiles());
  if (pieces == 1)
    return parallel_for(shares, [&](int64_t share) { blocks.run(share, shares, 0, 1, deliver); });

  // With too few results to go round, each piece of the reduced axes gives a row of partial ones.
  std::vector<std::byte> partial(bytes_of(type, pieces * results));
  parallel_for(shares * pieces, [&](int64_t task) {
    const int64_t piece = task / shares;
    blocks.run(task % shares, shares, piece, pieces, [&](int64_t first, int64_t count, std::byte* values) {
      std::memcpy(&partial[bytes_of(type, piece * results + first)], values, bytes_of(type, count));
    });
  });
  fold_halves(arithmetic_loop(op, type), partial.data(), pieces, results);
  deliver(0, results, partial.data());
}

}  // namespace belay
