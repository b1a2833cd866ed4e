#pragma once

// Copies that work out their instructions from the layouts of both sides. Where the sides differ in size,
// and the reference does not say which counts, the smaller does.

#include "belay/instructions/cube.h"

namespace belay {

// `count` things, `step` elements apart.
struct Series {
  int64_t count = 1, step = 0;
};

// One index of a matrix: `blocks` runs of `within`. A plain index has one element in a block.
struct BlockedIndex {
  Series within, blocks;

  int64_t length() const { return within.count * blocks.count; }
  bool is_plain() const { return within.count == 1; }
  int64_t step() const { return is_plain() ? blocks.step : within.step; }
};

// A feature map counts as a batch of its lines: the rows are pixels, and the columns are channels.
struct Matrices {
  Region region;
  ElementType type;
  BlockedIndex rows, columns;
  Series batch = {};
  Series images = {};
  bool is_feature_map = false;
};

// Between global memory, L1 and UB. On the way to L1, plain matrices may become fractals.
void copy_matrices(const Call& call, const Matrices& dst, const Matrices& src);
// From L1 to L0A or L0B.
void load_factors(const Call& call, const Matrices& dst, const Matrices& src);
// From L1 to the memory beside L0A or L0B, which `dst` names.
void load_factor_scales(const Call& call, const Matrices& dst, uint64_t offset, const Matrices& src);
// From L1 to the bias table or the fixpipe buffer.
void load_table_rows(const Call& call, const Matrices& dst, const Matrices& src);
// The image's size, and `how.channels`, come from `src`.
void unfold_feature_map(const Call& call, const Matrices& dst, const Matrices& src, Image pads,
                        Unfolding how);
// The sizes, steps and batch of `how` come from the layouts, and so does its layout unless it splits strips.
void drain_matrices(const Call& call, const Matrices& dst, const Matrices& src, const Matrices* column_scales,
                    Drain how);

}  // namespace belay
