#pragma once

// Computing one block of a Matmul's result, and storing it.

#include "routines/matmul/views.h"

namespace belay {

// Indices from `first` on.
struct Range {
  int64_t first, size;
};

struct Block {
  Range m, n, k;
};

struct Factors {
  MatrixView a, b;
  int64_t bias_offset = 0;
};

// The bytes that the sums of a block take.
int64_t sums_bytes(const Block& block);
Sums sums_in(std::byte* memory, const MatmulState& state, const Block& block);

// Each returns false, having done nothing, if an operand is refused.
bool compute_block(const Call& call, const MatmulState& state, const Factors& factors, const Block& block,
                   const Sums& sums, bool accumulates);
// `to` starts at the block.
bool store_block(const Call& call, const MatmulState& state, const MatrixView& to, uint8_t atomic,
                 const Block& block, const Sums& sums);

}  // namespace belay
