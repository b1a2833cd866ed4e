#pragma once

// The Matmul object, without its types. It computes straight from its operands, on whichever core calls it,
// and each of its steps waits for all of that core's pipes and is waited for by them.

#include "belay/device/region.h"
#include "belay/numerics/element_type.h"
#include "belay/routines/cube_tiling.h"

namespace belay {

// The values are the vendor's.
enum class MatrixFormat : uint8_t {
  Rows = 0,
  Strips = 1,
  AlignedRows = 5,
  Scalar = 6,
  Vector = 7,
  Columns = 8
};
enum class BatchLayout : uint8_t { None, BSNGD, SBNGD, BNGS1S2, Packed };

struct MatmulOperand {
  ElementType type;
  MatrixFormat format;
  BatchLayout batch_layout;
  bool is_transposed = false;
  Region region = {};
  bool is_scalar = false;
  uint64_t scalar = 0;  // Then every element.
  bool is_set = false;
};

// What a user's function loads in place of a block of a factor, or how it stores a block of sums.
struct MatmulCallbacks {
  using Load = void (*)(uint32_t l1_offset, const void* global, int row, int column, int rows, int columns,
                        uint64_t tiling_word, uint64_t data_word);
  struct Block {
    int rows, columns;
    uint32_t row_step;
    uint64_t scale;
    const void* column_scales;
  };
  using Store = void (*)(const void* global, const Block& block, uint64_t tiling_word, uint64_t data_word);

  Store store;
  Load load_a, load_b;
  uint64_t tiling_word = 0, data_word = 0;
};

struct MatmulOptions {
  // Which blocks are computed, and by whom.
  enum class Policy : uint8_t { All, UpperTriangle, LowerTriangle, HalfTheRowsEach, HalfTheColumnsEach };

  Policy policy;
  bool is_client;       // On the card a vector core would ask its cube core for the work.
  bool is_dual_master;  // The cube core runs the kernel's own code, and does not only serve.
  bool is_shared;       // The vector cores of a block ask for one product together.
  bool yields_each_k;   // A step covers one block along k, and not all.
  bool splits_strips;   // Float results in strips are 8 wide.
  bool has_relu;
  bool takes_bias;
  bool has_bias_per_batch;
};

struct MatmulState {
  MatmulOptions options;
  MatmulCallbacks callbacks;
  MatmulOperand a, b, c, bias, a_scales, b_scales;
  // The whole shape is in M, N, Ka and Kb, and this product's in singleCoreM and its like.
  CubeTiling tiling = {};
  int32_t c_columns = 0;  // If the whole of c is not N wide.
  bool has_own_shape = false;
  bool is_scaled = false;
  uint64_t scale = 0;
  Region column_scales = {}, sparse_indices = {}, workspace = {};
  bool is_fresh = true;  // The next step starts a product.
};

struct MatmulOutput {
  Region region;
  uint8_t atomic;      // None, add, max, min.
  bool is_sequential;  // A block goes to the start, in place of where it lies in c.
};

struct MatmulBatch {
  uint32_t loops, a_count, b_count;
  uint32_t a_step, b_step;  // 0 for what the layout says.
  bool accumulates;
};

// Whether this is a cube core whose vector cores do its Matmul work.
bool leaves_matmul_to_vector_cores(const Call& call);

// Computes the next block, or with `runs_ahead` all of them. False once there is none left.
bool matmul_step(const Call& call, MatmulState& state, bool accumulates, bool runs_ahead);
bool matmul_step_into(const Call& call, MatmulState& state, bool accumulates, const Region& l0c);
// Stores the oldest block that is computed. It is kept for another store if `keeps`.
void matmul_take(const Call& call, MatmulState& state, const MatmulOutput& output, bool keeps = false);
// Stores it in the workspace, and returns its place there.
Region matmul_take_in_workspace(const Call& call, MatmulState& state, uint8_t atomic);

void matmul_all(const Call& call, MatmulState& state, const MatmulOutput& output, bool is_pretended);
void matmul_batch(const Call& call, MatmulState& state, const MatmulOutput& output, const MatmulBatch& batch);
// The place in the workspace of the next `count` results of matmul_batch, copied to `copy` if that is given.
Region matmul_take_batch(const Call& call, MatmulState& state, uint32_t count, const Region* copy);
void matmul_end(const Call& call, MatmulState& state);

}  // namespace belay
