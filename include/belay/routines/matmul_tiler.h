#pragma once

// Chooses a CubeTiling on the host.

#include "belay/routines/cube_tiling.h"

namespace belay {

// Sizes that are not positive are left to the tiler.
struct MatmulRequest {
  struct Operand {
    int32_t bits = 16;
    bool is_transposed = false;
    bool is_in_ub = false;
  };
  struct Dimension {
    int32_t whole = 0;     // Of the matrices in memory.
    int32_t computed = 0;  // Of the product.
    int32_t single = 0, min_single = 0, max_single = 0, single_multiple = 0;
    int32_t base = 0, min_base = 0, max_base = 0;
  };

  Operand a, b, c, bias;
  Dimension m, n, k;
  int32_t whole_kb = 0;
  int32_t cores = 1;
  int64_t l1_bytes = 0, l0a_bytes = 0, l0b_bytes = 0, l0c_bytes = 0, ub_bytes = 0, bias_table_bytes = 0;
  bool splits_k = false;
  bool is_block_scaled = false;
};

// Fills in the shapes, blocks, depths and buffer counts. Otherwise prints why it cannot, and returns false.
bool plan_matmul(const MatmulRequest& request, CubeTiling& tiling);

}  // namespace belay
