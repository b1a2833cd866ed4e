#include "routines/matmul/block.h"

#include <boost/container/static_vector.hpp>

#include "belay/instructions/sync.h"
#include "belay/numerics/loops.h"
#include "belay/support/arithmetic.h"
#include "numerics/scratch.h"

namespace belay {
namespace {

using OperandList = boost::container::static_vector<Operand, 6>;

// The card's Matmul orders its own pipes, in ways that are not documented. Ordering it with everything can
// hide a race of the user's, and cannot invent one.
bool announce_alone(const Call& call, Pipe pipe, OperandList& operands, uint64_t multiply_adds = 0) {
  full_barrier(call);
  const bool is_allowed =
      announce({call, pipe, 0, operands.data(), static_cast<unsigned>(operands.size()), multiply_adds});
  full_barrier(call);
  return is_allowed;
}

bool has_bias(const MatmulState& state) {
  return state.options.takes_bias && state.bias.is_set && state.tiling.isBias;
}

Matrix read_factor(const char* role, const MatmulOperand& factor, const MatrixView& view, Range rows,
                   Range columns, OperandList& operands) {
  if (factor.is_scalar) {
    return {reinterpret_cast<std::byte*>(const_cast<uint64_t*>(&factor.scalar)),
            factor.type,
            {Axis::linear(0), Axis::linear(0)}};
  }
  const MatrixView part = view.from(rows.first, columns.first);
  operands.push_back(part.as_operand(role, Access::Read, rows.size, columns.size));
  return part.matrix();
}

// Everything but the callbacks.
bool multiply_views(const Call& call, const MatmulState& state, const Factors& factors, const Block& block,
                    const Block& within, const Sums& sums, bool accumulates) {
  const auto [m, n, k] = block;
  const bool is_sparse = state.sparse_indices.data != nullptr;
  const Range kept = is_sparse ? Range{k.first / 2, ceil_div(k.size, 4) * 2} : k;
  const bool loads_a = state.callbacks.load_a, loads_b = state.callbacks.load_b;
  OperandList operands;
  Product product{
      .m = m.size,
      .n = n.size,
      .k = k.size,
      .a = read_factor("A", state.a, factors.a, loads_a ? within.m : m, loads_a ? within.k : k, operands),
      .b = read_factor("B", state.b, factors.b, loads_b ? within.k : kept, loads_b ? within.n : n, operands),
      .accumulates = accumulates,
      .hf32 = hf32_of(*call.core, state.a.type)};
  if (state.a_scales.is_set && state.b_scales.is_set) {
    const Range groups{k.first / kElementsPerScale, ceil_div(k.size, kElementsPerScale)};
    product.a_scales = read_factor("scaleA", state.a_scales, view_of_a_scales(state), m, groups, operands);
    product.b_scales = read_factor("scaleB", state.b_scales, view_of_b_scales(state), groups, n, operands);
  }
  const bool adds_bias = has_bias(state) && !accumulates && k.first == 0;
  const Region bias =
      adds_bias ? state.bias.region.offset_by(bytes_of(state.bias.type, factors.bias_offset + n.first))
                : Region{};
  if (adds_bias)
    operands.push_back(reads("bias", bias, Footprint::dense(bytes_of(state.bias.type, n.size)), 1));
  // Indices take two bits each, and lie in strips of 32.
  const MatrixLayout index_layout =
      MatrixLayout::strips(32, round_up(state.tiling.N, kFractalRows) * 32).transposed();
  const Region indices =
      is_sparse ? state.sparse_indices.offset_by(index_layout(kept.first, n.first) / 4) : Region{};
  if (is_sparse) {
    operands.push_back(
        reads("index", indices,
              Footprint::dense(8 * n.size).repeated(ceil_div(kept.size, 32), index_layout(32, 0) / 4)));
  }
  if (!announce_alone(call, Pipe::M, operands, m.size * n.size * k.size)) return false;

  thread_local Scratch wide_bias;
  if (adds_bias) {
    std::byte* values = wide_bias.get(4 * n.size);
    convert_loop(sums.type, state.bias.type)(n.size, values, bias.data);
    product.bias = values;
  }
  if (is_sparse) product.b = expand_sparse(product.b, indices.data, index_layout, k.size, n.size);
  multiply(product, sums);
  return true;
}

// Has the user's function load a block of a factor into L1, at `offset`.
MatrixView load_by_callback(const Call& call, const MatmulState& state, MatmulCallbacks::Load load,
                            const MatmulOperand& factor, uint32_t offset, int row, int column, int rows,
                            int columns) {
  const ActingAsCube acting(*call.core);
  full_barrier(call);
  load(offset, factor.region.data, row, column, rows, columns, state.callbacks.tiling_word,
       state.callbacks.data_word);
  return view_of_loaded(factor, local_region(call, Space::L1, offset), rows, columns);
}

Requantization requantization_of(const Call& call, const MatmulState& state) {
  return {.relu = state.options.has_relu,
          .is_scaled = state.is_scaled,
          .has_shift = call.core->chip().arch == Arch::Dav2201,
          .scale = state.scale,
          .rounding = state.c.type == ElementType::HiF8 ? Rounding::NearestAway : Rounding::NearestEven,
          .overflow = overflow_of_drain(state.is_scaled)};
}

// The user's function finds the sums at the start of L0C.
bool store_by_callback(const Call& call, const MatmulState& state, const MatrixView& to, const Block& block,
                       const Sums& sums) {
  const ActingAsCube acting(*call.core);
  OperandList operands{
      writes("co1Local", local_region(call, Space::L0C, uint64_t{0}), Footprint::dense(sums_bytes(block)))};
  if (!announce_alone(call, Pipe::M, operands)) return false;
  std::copy_n(sums.data, sums_bytes(block), operands[0].data());
  const MatmulCallbacks::Block described{
      static_cast<int>(block.m.size), static_cast<int>(block.n.size),
      static_cast<uint32_t>(to.layout.rows.step), state.scale,
      state.column_scales.data ? state.column_scales.data + 8 * block.n.first : nullptr};
  state.callbacks.store(to.region.data, described, state.callbacks.tiling_word, state.callbacks.data_word);
  full_barrier(call);
  return true;
}

}  // namespace

int64_t sums_bytes(const Block& block) {
  return 4 * round_up(block.m.size, kFractalRows) * round_up(block.n.size, kSumColumns);
}

Sums sums_in(std::byte* memory, const MatmulState& state, const Block& block) {
  return {memory, sum_type(state.a.type), round_up(block.m.size, kFractalRows)};
}

bool compute_block(const Call& call, const MatmulState& state, const Factors& factors, const Block& block,
                   const Sums& sums, bool accumulates) {
  const MatmulCallbacks& callbacks = state.callbacks;
  if (!callbacks.load_a && !callbacks.load_b)
    return multiply_views(call, state, factors, block, block, sums, accumulates);

  const CubeTiling& t = state.tiling;
  const uint32_t l0_bytes = call.core->chip().bytes_in(Space::L0A),
                 top = call.core->chip().bytes_in(Space::L1);
  for (int64_t done = 0; done < block.k.size; done += t.baseK) {
    const Range k{block.k.first + done, std::min<int64_t>(t.baseK, block.k.size - done)};
    Factors loaded = factors;
    if (callbacks.load_a) {
      loaded.a = load_by_callback(call, state, callbacks.load_a, state.a, top - 2 * l0_bytes,
                                  block.m.first / t.baseM, k.first / t.baseK, block.m.size, k.size);
    }
    if (callbacks.load_b) {
      loaded.b = load_by_callback(call, state, callbacks.load_b, state.b, top - l0_bytes, k.first / t.baseK,
                                  block.n.first / t.baseN, k.size, block.n.size);
    }
    const Block within{{0, block.m.size}, {0, block.n.size}, {0, k.size}};
    if (!multiply_views(call, state, loaded, {block.m, block.n, k}, within, sums, accumulates || done > 0))
      return false;
  }
  return true;
}

bool store_block(const Call& call, const MatmulState& state, const MatrixView& to, uint8_t atomic,
                 const Block& block, const Sums& sums) {
  if (block.m.size == 0 || block.n.size == 0) return true;
  if (state.callbacks.store && to.region.space == Space::Global)
    return store_by_callback(call, state, to, block, sums);
  if (!require_range(call, "enAtomic", atomic, 0, 3) ||
      !require(call, state.is_scaled || sums.type == ElementType::F32 || to.type == sums.type,
               "int32_t sums need SetQuantScalar or SetQuantVector to become {}", name_of(to.type)))
    return false;

  constexpr AtomicOperation kOperations[] = {AtomicOperation::None, AtomicOperation::Add,
                                             AtomicOperation::Max, AtomicOperation::Min};
  AtomicMode mode{kOperations[atomic], to.type};
  if (atomic == 0 && is_on_cube(call)) mode = atomic_mode(*call.core);
  if (to.region.space != Space::Global) mode = {};

  // Padding is written too, as zeros.
  const bool is_padded =
      state.c.format == MatrixFormat::Strips || state.c.format == MatrixFormat::AlignedRows;
  const int64_t unit =
      state.c.format == MatrixFormat::Strips ? to.layout.rows.step : fractal_columns(to.type);
  const int64_t columns = is_padded ? round_up(block.n.size, unit) : block.n.size;
  OperandList operands{to.as_operand("C", mode.access(), block.m.size, columns)};
  Requantization how = requantization_of(call, state);
  if (state.column_scales.data) {
    operands.push_back(reads("quantTensor", state.column_scales.offset_by(8 * block.n.first),
                             Footprint::dense(8 * block.n.size), 1));
    how.column_scales = operands.back().data<uint64_t>();
  }
  if (!announce_alone(call, Pipe::FIX, operands)) return false;
  store_sums(mode, to.matrix(), sums, block.m.size, block.n.size, how);
  if (!mode.is_on()) zero_columns(to.matrix(), block.m.size, block.n.size, columns);
  return true;
}

}  // namespace belay
