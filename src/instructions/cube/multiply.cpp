// Mmad.

#include "belay/instructions/sync.h"
#include "belay/support/arithmetic.h"
#include "instructions/cube/deferred_unfolds.h"
#include "instructions/cube/operands.h"
#include "instructions/cube/unit_flags.h"

namespace belay {
namespace {

constexpr int64_t kMaxSide = 4095, kSumsAlignment = 1024;
// From this many fractals on, the card finishes a product before the next one can read its sums.
constexpr int64_t kSelfOrderingFractals = 10;

struct Hf32Registers {
  bool is_on = false, ties_to_even = true;
};

using Kind = Multiplication::Kind;
using Start = Multiplication::Start;

MatrixLayout layout_of_a(Arch arch, ElementType type, const Multiplication& how) {
  const int64_t width = fractal_columns(type);
  if (how.m == 1 && how.reads_one_row_as_vector && how.kind != Kind::Sparse)
    return MatrixLayout::row_major(0);
  if (arch == Arch::Dav3510) return MatrixLayout::strips(width, round_up(how.m, kFractalRows) * width);
  const int64_t k_unit = how.kind == Kind::Sparse ? 2 * width
                         : how.pads_k_to_16       ? std::max<int64_t>(width, 16)
                                                  : width;
  return MatrixLayout::bands(width, kFractalRows * round_up(how.k, k_unit));
}

MatrixLayout layout_of_b(ElementType type, int64_t n) {
  return MatrixLayout::strips(fractal_columns(type), round_up(n, kFractalRows) * fractal_columns(type))
      .transposed();
}

uint64_t offset_in_core(const Call& call, const Region& region) {
  return region.data - call.core->memory(region.space).begin;
}

// Finds the scales that lie beside a factor of `lines` rows or columns.
Matrix scales_of(const Call& call, const Region& factor, int64_t lines, int64_t k) {
  SideMemories& memories = call.core->state<SideMemories>();
  const uint64_t offset = offset_in_core(call, factor) / SideMemories::kBytesPerScale;
  const MatrixLayout layout = scale_layout(k / kElementsPerScale);
  if (offset + layout.rows(round_up(lines, kFractalRows)) > sizeof memories.a_scales) return {};
  return {(factor.space == Space::L0A ? memories.a_scales : memories.b_scales) + offset, ElementType::F8E8M0,
          layout};
}

bool require_valid(const Call& call, const Region& dst, const Region& a, const Region& b,
                   const Multiplication& how) {
  return require_space(call, "dst", dst, Space::L0C) && require_space(call, "fm", a, Space::L0A) &&
         require_space(call, "filter", b, Space::L0B) && require_range(call, "m", how.m, 0, kMaxSide) &&
         require_range(call, "n", how.n, 0, kMaxSide) && require_range(call, "k", how.k, 0, kMaxSide) &&
         require(call, how.kind != Kind::BlockScaled || how.k % 64 == 0,
                 "k is {}, and must be a multiple of 64", how.k);
}

}  // namespace

void set_hf32(const Call& call, bool is_on) { call.core->state<Hf32Registers>().is_on = is_on; }
void set_hf32_ties(const Call& call, bool to_even) {
  call.core->state<Hf32Registers>().ties_to_even = to_even;
}

Hf32 hf32_of(Core& core, ElementType factor) {
  if (factor != ElementType::F32 || !core.state<Hf32Registers>().is_on) return {};
  return {static_cast<uint8_t>(core.chip().arch == Arch::Dav3510 ? 10 : 11),
          core.state<Hf32Registers>().ties_to_even};
}

void multiply_fractals(const Call& call, const Region& sums, const TypedRegion& a, const TypedRegion& b,
                       const Region* bias, const Multiplication& how) {
  if (!is_on_cube(call) || how.m == 0 || how.n == 0 || how.k == 0) return;
  const Region dst = region_of_sums(call, "dst", sums);
  if (!require_valid(call, dst, a.region, b.region, how)) return;
  Core& core = *call.core;
  const int64_t rows = round_up(how.m, kFractalRows), strips = ceil_div(how.n, kSumColumns);
  const int64_t kept_k = how.kind == Kind::Sparse ? ceil_div(how.k, 4) * 2 : how.k;
  Product product{.m = how.m,
                  .n = how.n,
                  .k = how.k,
                  .a = {nullptr, a.type, layout_of_a(core.chip().arch, a.type, how)},
                  .b = {nullptr, b.type, layout_of_b(b.type, how.n)},
                  .accumulates = how.start == Start::Sums,
                  .hf32 = hf32_of(core, a.type)};
  if (how.kind == Kind::BlockScaled) {
    product.a_scales = scales_of(call, a.region, how.m, how.k);
    product.b_scales = scales_of(call, b.region, how.n, how.k).transposed();
    if (!require(call, product.a_scales && product.b_scales,
                 "the scales of fm or filter would pass the end of their memory"))
      return;
  }
  const std::byte* indices = nullptr;
  if (how.kind == Kind::Sparse)
    indices = core.state<SideMemories>().sparse_indices +
              offset_in_core(call, b.region) / SideMemories::kBytesPerIndexByte;

  Operand operands[] = {
      cube_operand(call, "dst", product.accumulates ? Access::Update : Access::Write, dst,
                   Footprint::dense(strips * rows * kSumRowBytes)),
      cube_operand(call, "fm", Access::Read, a.region, footprint_of(a.type, product.a.layout, how.m, how.k)),
      cube_operand(call, "filter", Access::Read, b.region,
                   footprint_of(b.type, product.b.layout, kept_k, how.n)),
      {}};
  operands[0].alignment = kSumsAlignment;
  if (how.start == Start::Bias) {
    operands[3] = cube_operand(call, "bias", Access::Read,
                               bias ? *bias : local_region(call, Space::BiasTable, uint64_t{0}),
                               Footprint::dense(4 * how.n));
    if (!require_space(call, "bias", operands[3].region, Space::BiasTable)) return;
  }
  const int64_t first_row = offset_in_core(call, dst) / kSumRowBytes;
  if (!core.state<UnitFlags>().before_product(call, how.unit_flag, {first_row, rows, strips, rows})) return;

  const uint64_t multiply_adds = uint64_t(how.m) * how.n * kept_k;
  issue(Instruction{call, Pipe::M, 0, operands, how.start == Start::Bias ? 4U : 3U, multiply_adds},
        [=](Operands ready) {
          Product placed = product;
          placed.a.data = ready[1].data();
          placed.b.data = ready[2].data();
          // Scales and sparsity need the factor laid out.
          const int64_t plain_k = how.kind == Kind::Plain ? how.k : 0;
          placed.a_windows = call.core->state<DeferredUnfolds>().find(ready[1], placed.a, how.m, plain_k);
          if (ready.size() > 3) placed.bias = ready[3].data();
          if (indices) placed.b = expand_sparse(placed.b, indices, placed.b.layout, placed.k, placed.n);
          multiply(placed, {ready[0].data(), sum_type(placed.a.type), rows});
        });
  if ((how.m / kFractalRows) * (how.n / kSumColumns) >= kSelfOrderingFractals) pipe_barrier(call, Pipe::M);
}

}  // namespace belay
