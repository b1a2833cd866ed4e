#pragma once

// Vector instructions that move elements within UB, and do no arithmetic.

#include "belay/device/region.h"
#include "belay/instructions/coverage.h"
#include "belay/numerics/element_type.h"

namespace belay {

// In counter mode, unlike other instructions, it takes the mask as the length of each repeat.
void copy_repeats(const Call& call, unsigned bits, const Region& dst, Strides dst_strides, const Region& src,
                  Strides src_strides, const Coverage& coverage);

// Each element of the source fills a block.
void broadcast_to_blocks(const Call& call, unsigned element_bytes, const Region& dst, Strides strides,
                         const Region& src, int64_t times);

// Offsets are in bytes, from `base` bytes into the indexed tensor.
struct Offsets {
  Region region;
  uint32_t base = 0;
};
void gather_elements(const Call& call, unsigned element_bytes, const Region& dst, uint16_t dst_repeat_stride,
                     const Region& src, const Offsets& offsets, const Coverage& coverage);
void scatter_elements(const Call& call, unsigned element_bytes, const Region& dst, const Region& src,
                      uint16_t src_repeat_stride, const Offsets& offsets, const Coverage& coverage);
void gather_blocks(const Call& call, const Region& dst, Strides strides, const Region& src,
                   const Offsets& offsets, int64_t times);

// Which lanes of each repeat are kept.
struct Selection {
  uint8_t pattern;  // One of the seven fixed patterns, or 0 for `bits`.
  Region bits;
  uint16_t bits_stride;  // Between repeats, in blocks.
};
// Packs the kept lanes together, and returns how many they are. A repeat has `lanes` lanes.
uint64_t gather_selected(const Call& call, unsigned element_bytes, const Region& dst, const Region& src,
                         Strides strides, uint64_t lanes, uint64_t times, const Selection& selection);
// The lanes of a repeat, which in counter mode the mask register gives.
uint64_t lanes_to_select(const Call& call, unsigned element_bytes);
// What the latest gather_selected returned.
uint64_t selected_count(const Call& call);

// Each of the four operands has `count` elements, but a single source has twice that.
void interleave(const Call& call, unsigned element_bytes, const Region (&dst)[2], const Region (&src)[2],
                int64_t count);
void deinterleave(const Call& call, unsigned element_bytes, const Region (&dst)[2], const Region* src,
                  unsigned sources, int64_t count);

// Transposes each of `count` dense matrices. It may work in place.
void transpose_matrices(const Call& call, unsigned element_bytes, const Region& dst, const Region& src,
                        uint64_t count, uint64_t rows, uint64_t columns);

// Tells observers of the space that the card would use for that: tiles of 16 blocks, or 32 for single bytes.
void claim_transpose_scratch(const Call& call, unsigned element_bytes, const Region& scratch, uint64_t tiles);

constexpr int kTransposedBlocks = 16;

// Blocks anywhere in UB, all of which move on by `stride` blocks in each repeat.
struct BlockList {
  const uint64_t* addresses;
  uint16_t stride;
  bool high_half;  // Elements of one byte use half a block.
};
// The addresses in the given one of eight registers, followed by those in the next.
uint64_t* address_registers(const Call& call, unsigned index);
// Transposes the matrix whose rows are the source's blocks.
void transpose_blocks(const Call& call, unsigned element_bytes, const BlockList& dst, const BlockList& src,
                      int64_t times);

}  // namespace belay
