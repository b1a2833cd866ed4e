// The order in which a Matmul works through its blocks.

#include <deque>
#include <unordered_map>

#include "belay/instructions/sync.h"
#include "belay/support/arithmetic.h"
#include "instructions/copy/route.h"
#include "numerics/scratch.h"
#include "routines/matmul/block.h"

namespace belay {
namespace {

using Policy = MatmulOptions::Policy;

// Where no one can tell, blocks are sized for the host's caches and not as the tiling says.
constexpr int64_t kHostRows = 256, kHostColumns = 384;

struct Result {
  Block block;
  Scratch memory;
  Sums sums;
};

struct Progress {
  std::vector<Block> blocks;
  size_t steps = 0;
  bool ran_ahead = false;
  std::deque<Result> results;
  int64_t workspace_used = 0;  // Bytes, or for batches matrices.
};

Progress& progress_of(const Call& call, const MatmulState& state) {
  return call.core->state<std::unordered_map<const MatmulState*, Progress>>()[&state];
}

bool has_vector_cores(const Call& call) { return call.core->launch().kernel.vectors_per_block > 0; }

// Both kinds of core may run the same calls, and only one does the work.
bool is_ours(const Call& call, const MatmulState& state) {
  if (!is_on_cube(call)) return state.options.is_client;
  return !(state.options.is_client && state.options.is_dual_master && has_vector_cores(call));
}

bool require_ready(const Call& call, const MatmulState& state) {
  if (!is_ours(call, state)) return false;
  const CubeTiling& t = state.tiling;
  const Chip& chip = call.core->chip();
  const auto require_fit = [&](const char* sides, uint64_t bytes, Space space) {
    if (bytes <= chip.bytes_in(space)) return true;
    report(call, Rule::Capacity, Severity::Error, "a block of {} takes {} bytes, and {} has {}", sides, bytes,
           name_of(space), chip.bytes_in(space));
    return false;
  };
  if (state.bias.is_set && state.options.takes_bias && !t.isBias)
    report(call, Rule::BadParameter, Severity::Warning,
           "adds no bias: SetBias was called, and the tiling's isBias is 0. Call EnableBias on the host");
  return require(call, t.baseM > 0 && t.baseN > 0 && t.baseK > 0,
                 "the tiling's block is [{}, {}, {}]: was the object given a tiling by REGIST_MATMUL_OBJ or "
                 "Init?",
                 t.baseM, t.baseN, t.baseK) &&
         require(call, t.baseM % kFractalRows == 0 && t.baseN % kFractalRows == 0,
                 "baseM is {} and baseN is {}, and both must be multiples of 16", t.baseM, t.baseN) &&
         require(call, state.a.is_set && state.b.is_set, "{} was not called",
                 state.a.is_set ? "SetTensorB" : "SetTensorA") &&
         require(call, t.singleCoreM >= 0 && t.singleCoreN >= 0 && t.singleCoreK >= 0,
                 "the shape is [{}, {}, {}]", t.singleCoreM, t.singleCoreN, t.singleCoreK) &&
         require_fit("baseM by baseK", bytes_of(state.a.type, int64_t{t.baseM} * t.baseK), Space::L0A) &&
         require_fit("baseK by baseN",
                     bytes_of(state.b.type, int64_t{t.baseK} * t.baseN) / (state.sparse_indices.data ? 2 : 1),
                     Space::L0B) &&
         require_fit("baseM by baseN", int64_t{4} * t.baseM * t.baseN, Space::L0C) && t.singleCoreK > 0;
}

std::vector<Block> blocks_of(const MatmulState& state, int64_t rows, int64_t columns) {
  const CubeTiling& t = state.tiling;
  const int64_t down = ceil_div(t.singleCoreM, rows), across = ceil_div(t.singleCoreN, columns);
  const int64_t depth = state.options.yields_each_k ? t.baseK : t.singleCoreK;
  const auto range = [](int64_t first, int64_t size, int64_t end) {
    return Range{first, std::min(size, end - first)};
  };
  std::vector<Block> blocks;
  for (int64_t i = 0; i < down * across; ++i) {
    const int64_t row = t.iterateOrder == 1 ? i / across : i % down,
                  column = t.iterateOrder == 1 ? i % across : i / down;
    if (state.options.policy == Policy::UpperTriangle && row > column) continue;
    if (state.options.policy == Policy::LowerTriangle && row < column) continue;
    for (int64_t k = 0; k < t.singleCoreK; k += depth) {
      blocks.push_back({range(row * rows, rows, t.singleCoreM),
                        range(column * columns, columns, t.singleCoreN), range(k, depth, t.singleCoreK)});
    }
  }
  return blocks;
}

std::vector<Block> host_blocks_of(const MatmulState& state) {
  const MatmulCallbacks& callbacks = state.callbacks;
  if (state.options.policy != Policy::All || callbacks.load_a || callbacks.load_b || callbacks.store)
    return blocks_of(state, state.tiling.baseM, state.tiling.baseN);
  const auto even_size = [](int64_t size, int64_t limit) {
    return round_up(ceil_div(std::max<int64_t>(size, 1), ceil_div(std::max<int64_t>(size, 1), limit)), 64);
  };
  return blocks_of(state, even_size(state.tiling.singleCoreM, kHostRows),
                   even_size(state.tiling.singleCoreN, kHostColumns));
}

// The calling vector core's half of a block that two share.
Block share_of(const Call& call, const MatmulState& state, Block block) {
  if (!state.options.is_shared || is_on_cube(call)) return block;
  const bool halves_columns = state.options.policy == Policy::HalfTheColumnsEach;
  Range& range = halves_columns ? block.n : block.m;
  const int64_t half = std::min(
      range.size, halves_columns ? round_up(ceil_div(range.size, 2), kSumColumns) : ceil_div(range.size, 2));
  range = call.core->id().sub_block == 0 ? Range{range.first, half}
                                         : Range{range.first + half, range.size - half};
  return block;
}

Factors factors_of(const Call& call, const MatmulState& state) {
  const Arch arch = call.core->chip().arch;
  return {view_of_a(state, arch), view_of_b(state, arch)};
}

void restart_if_fresh(MatmulState& state, Progress& progress) {
  if (!std::exchange(state.is_fresh, false)) return;
  progress.blocks = blocks_of(state, state.tiling.baseM, state.tiling.baseN);
  progress.steps = progress.workspace_used = 0;
  progress.ran_ahead = false;
}

void compute_result(const Call& call, const MatmulState& state, const Block& block, Result& result,
                    bool accumulates) {
  accumulates = accumulates && sums_bytes(result.block) == sums_bytes(block);
  result.block = block;
  result.sums = sums_in(result.memory.get(sums_bytes(block)), state, block);
  if (sums_bytes(block) > 0)
    compute_block(call, state, factors_of(call, state), block, result.sums, accumulates);
}

// The vector cores of a block wait for each other, on a flag that the card's Matmul reserves too.
void meet_other_vector_core(const Call& call) {
  full_barrier(call);
  cross_core_set(call, CrossCoreMode::VectorPair, Pipe::MTE3, 0);
  cross_core_wait(call, CrossCoreMode::VectorPair, Pipe::S, 0);
}

}  // namespace

bool leaves_matmul_to_vector_cores(const Call& call) {
  if (!is_on_cube(call)) stand_in_for_cube(*call.core);
  return is_on_cube(call) && has_vector_cores(call);
}

bool matmul_step(const Call& call, MatmulState& state, bool accumulates, bool runs_ahead) {
  if (!require_ready(call, state)) return false;
  Progress& progress = progress_of(call, state);
  restart_if_fresh(state, progress);
  if (progress.steps == progress.blocks.size()) return false;
  const size_t step = progress.steps++;
  if (progress.ran_ahead) return true;

  if (runs_ahead && state.options.is_client && !accumulates) {
    progress.ran_ahead = true;
    progress.results.clear();
    for (size_t i = step; i < progress.blocks.size(); ++i)
      compute_result(call, state, share_of(call, state, progress.blocks[i]), progress.results.emplace_back(),
                     false);
  } else {
    progress.results.resize(1);
    compute_result(call, state, share_of(call, state, progress.blocks[step]), progress.results.front(),
                   accumulates);
  }
  return true;
}

bool matmul_step_into(const Call& call, MatmulState& state, bool accumulates, const Region& l0c) {
  if (!require_ready(call, state) || !require_space(call, "localCmatrix", l0c, Space::L0C)) return false;
  Progress& progress = progress_of(call, state);
  restart_if_fresh(state, progress);
  if (progress.steps == progress.blocks.size()) return false;
  const Block& block = progress.blocks[progress.steps++];
  Operand sums = cube_operand(call, "localCmatrix", accumulates ? Access::Update : Access::Write, l0c,
                              Footprint::dense(sums_bytes(block)));
  full_barrier(call);
  if (announce({call, Pipe::M, 0, &sums, 1}))
    compute_block(call, state, factors_of(call, state), block, sums_in(l0c.data, state, block), accumulates);
  return true;
}

void matmul_take(const Call& call, MatmulState& state, const MatmulOutput& output, bool keeps) {
  if (!is_ours(call, state)) return;
  Progress& progress = progress_of(call, state);
  if (!require(call, !progress.results.empty(), "no block is waiting: Iterate computes one")) return;
  const Result& result = progress.results.front();
  const Block& block = result.block;
  // Blocks that ran ahead pass through the workspace one by one, and reach UB as they lay there.
  const bool is_alone = output.is_sequential || (progress.ran_ahead && output.region.space != Space::Global);
  const MatrixView to = is_alone ? view_of_block(state, output.region, block.m.size, block.n.size)
                                 : view_of_c(state, output.region).from(block.m.first, block.n.first);
  store_block(call, state, to, output.atomic, block, result.sums);
  if (progress.ran_ahead && !keeps) progress.results.pop_front();
}

Region matmul_take_in_workspace(const Call& call, MatmulState& state, uint8_t atomic) {
  int64_t& used = progress_of(call, state).workspace_used;
  const Region place = state.workspace.offset_by(used);
  used += bytes_of(state.c.type, int64_t{state.tiling.baseM} * state.tiling.baseN);
  if (require(call, state.workspace.data != nullptr, "SetWorkspace was not called"))
    matmul_take(call, state, {place, atomic, true});
  return place;
}

void matmul_all(const Call& call, MatmulState& state, const MatmulOutput& output, bool is_pretended) {
  const bool is_paired =
      state.options.is_shared && !is_on_cube(call) && call.core->sibling(CoreKind::Vector, 1);
  const bool is_joint = is_paired && output.region.space == Space::Global;
  if (is_joint) meet_other_vector_core(call);
  if (!is_pretended && !(is_joint && call.core->id().sub_block == 1) && require_ready(call, state)) {
    const CubeTiling& t = state.tiling;
    const Factors factors = factors_of(call, state);
    const bool is_halved = is_paired && !is_joint;
    const Block mine =
        is_halved ? share_of(call, state, {{0, t.singleCoreM}, {0, t.singleCoreN}, {0, t.singleCoreK}})
                  : Block{};
    const std::vector<Block> blocks = is_halved              ? std::vector{mine}
                                      : output.is_sequential ? blocks_of(state, t.baseM, t.baseN)
                                                             : host_blocks_of(state);
    // Callbacks may let other cores run, so the sums are this core's own.
    Scratch& memory = call.core->state<Scratch>();
    Region next = output.region;
    for (const Block& block : blocks) {
      const Sums sums = sums_in(memory.get(sums_bytes(block)), state, block);
      const MatrixView to = output.is_sequential || is_halved
                                ? view_of_block(state, next, block.m.size, block.n.size)
                                : view_of_c(state, output.region).from(block.m.first, block.n.first);
      if (!compute_block(call, state, factors, block, sums, false) ||
          !store_block(call, state, to, output.atomic, block, sums))
        break;
      next = next.offset_by(bytes_of(state.c.type, int64_t{t.baseM} * t.baseN));
    }
  }
  if (is_joint) meet_other_vector_core(call);
  state.is_fresh = true;
}

void matmul_batch(const Call& call, MatmulState& state, const MatmulOutput& output,
                  const MatmulBatch& batch) {
  const int64_t count = std::max(batch.a_count, batch.b_count);
  if (!require_ready(call, state) ||
      !require(
          call,
          batch.a_count > 0 && batch.b_count > 0 && count % batch.a_count == 0 && count % batch.b_count == 0,
          "batchA is {} and batchB is {}, and one must be a positive multiple of the other", batch.a_count,
          batch.b_count))
    return;
  const CubeTiling& t = state.tiling;
  // The members of a group are summed if the result has no axis for them.
  const bool sums_groups = state.c.batch_layout != BatchLayout::Packed && t.CLayoutInfoG == 1;
  const int64_t group =
      sums_groups ? std::clamp<int64_t>(std::max(t.ALayoutInfoG, t.BLayoutInfoG), 1, count) : 1;
  Progress& progress = progress_of(call, state);
  const std::vector<Block> blocks = host_blocks_of(state);
  progress.results.resize(1);
  progress.workspace_used = 0;
  Result& result = progress.results.front();
  for (int64_t first = 0; first < batch.loops * count; first += group) {
    for (const Block& block : blocks) {
      const bool continues = batch.accumulates && sums_bytes(result.block) == sums_bytes(block);
      result.block = block;
      result.sums = sums_in(result.memory.get(sums_bytes(block)), state, block);
      for (int64_t i = first; i < first + group; ++i) {
        const Factors factors{batch_view_of_a(state, i * batch.a_count / count, batch.a_step),
                              batch_view_of_b(state, i * batch.b_count / count, batch.b_step),
                              state.options.has_bias_per_batch ? first / group * t.singleCoreN : 0};
        if (!compute_block(call, state, factors, block, result.sums, continues || i > first)) return;
      }
      const MatrixView to =
          batch_view_of_c(state, output.region, first / group).from(block.m.first, block.n.first);
      if (!store_block(call, state, to, output.atomic, block, result.sums)) return;
    }
  }
}

Region matmul_take_batch(const Call& call, MatmulState& state, uint32_t count, const Region* copy) {
  int64_t& taken = progress_of(call, state).workspace_used;
  const Region first = batch_view_of_c(state, state.workspace, taken).region;
  for (int64_t i = 0; copy && i < count; ++i) {
    const int64_t m = state.tiling.singleCoreM, n = state.tiling.singleCoreN;
    const MatrixView from = batch_view_of_c(state, state.workspace, taken + i),
                     to = batch_view_of_c(state, *copy, i);
    full_barrier(call);
    Operand operands[] = {to.as_operand("c", Access::Write, m, n),
                          from.as_operand("workspace", Access::Read, m, n)};
    if (announce({call, Pipe::MTE2, 0, operands, 2})) copy_matrix(to.matrix(), from.matrix(), m, n);
    full_barrier(call);
  }
  taken += count;
  return first;
}

void matmul_end(const Call& call, MatmulState& state) {
  // Results that ran ahead may still be taken.
  if (!progress_of(call, state).ran_ahead) progress_of(call, state).results.clear();
  state.is_fresh = true;
}

}  // namespace belay
