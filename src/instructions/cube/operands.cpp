#include "instructions/cube/operands.h"

#include <algorithm>

#include "belay/support/arithmetic.h"
#include "instructions/copy/route.h"
#include "instructions/cube/deferred_unfolds.h"
#include "numerics/scratch.h"

namespace belay {

Operand cube_operand(const Call& call, const char* role, Access access, Region region,
                     const Footprint& footprint) {
  Operand made = operand(role, access, region, footprint, alignment_in(region.space));
  if (region.space == Space::L0A && made.is_written())
    call.core->state<DeferredUnfolds>().before_write(made, !call.core->pipes().any_stalled());
  if (region.space == Space::Global || region.buffer || !call.core->is_observed()) return made;
  const Extent touched = made.extent(), memory = call.core->memory(region.space);
  if (touched.end > region.bounds.end && touched.begin < region.bounds.end && memory.contains(touched))
      [[unlikely]] {
    report(call, Rule::OutOfBounds, Severity::Warning, "reaches {} bytes past the {} that {} was given in {}",
           touched.end - region.bounds.end, region.bounds.size(), role, name_of(region.space));
    made.region.bounds.end = memory.end;
  }
  return made;
}

Region region_of_sums(const Call& call, const char* role, const Region& region) {
  if (region.data != nullptr) return region;
  if (call.core->is_observed()) {
    report(call, Rule::BadParameter, Severity::Warning,
           "{} is a tensor that was never given memory, and is taken to be at the start of L0C", role);
  }
  return local_region(call, Space::L0C, uint64_t{0});
}

Footprint footprint_of(ElementType type, const MatrixLayout& layout, int64_t rows, int64_t columns) {
  Footprint::Loop loops[4];
  int count = 0;
  for (const auto& [axis, size] : {std::pair(layout.rows, rows), std::pair(layout.columns, columns)}) {
    const int64_t inside = std::min(size, axis.block()),
                  blocks = (size + axis.block() - 1) >> axis.block_bits;
    if (inside != 1 && axis.step != 0) loops[count++] = {static_cast<uint64_t>(inside), axis.step};
    if (blocks != 1 && axis.block_step != 0)
      loops[count++] = {static_cast<uint64_t>(blocks), axis.block_step};
  }
  std::sort(loops, loops + count, [](auto& a, auto& b) { return std::abs(a.stride) < std::abs(b.stride); });
  const bool has_run = count > 0 && loops[0].stride == 1;
  Footprint footprint = Footprint::dense(bytes_of(type, has_run ? loops[0].count : 1));
  for (int i = has_run; i < count; ++i)
    footprint.repeated(loops[i].count, loops[i].stride * bits_of(type) / 8);
  return footprint;
}

bool require_l1_to_l0(const Call& call, const Region& dst, const Region& src) {
  return require_space(call, "src", src, Space::L1) &&
         require(call, dst.space == Space::L0A || dst.space == Space::L0B,
                 "dst is in {}, and must be in L0A or L0B", name_of(dst.space));
}

std::optional<Region> in_vector_core(const Call& call, const Region& region, uint32_t sub_block) {
  const Core* vector = call.core->sibling(CoreKind::Vector, sub_block);
  if (!require(call, vector != nullptr,
               "writes the UB of vector core {}, which this kernel's blocks do not have", sub_block))
    return std::nullopt;
  return region_in(*vector, region);
}

void store_sums(const AtomicMode& mode, const Matrix& to, const Sums& sums, int64_t m, int64_t n,
                const Requantization& how) {
  if (!mode.is_on()) return requantize(to, sums, m, n, how);

  thread_local Scratch scratch;
  const bool by_rows = to.layout.columns.step == 1;
  const int64_t lines = by_rows ? m : n, length = by_rows ? n : m;
  const Matrix target = by_rows ? to : to.transposed();
  const Matrix values{scratch.get(bytes_of(to.type, m * n)), to.type, MatrixLayout::row_major(length)};
  requantize(by_rows ? values : values.transposed(), sums, m, n, how);
  const int64_t run = target.layout.columns.block();
  for (int64_t line = 0; line < lines; ++line) {
    for (int64_t first = 0; first < length; first += run)
      mode.store(target.at(line, first), values.at(line, first),
                 bytes_of(to.type, std::min(run, length - first)));
  }
}

}  // namespace belay
