#include "numerics/gather.h"

#include <cstring>

#include "belay/instructions/permute.h"
#include "belay/support/arithmetic.h"
#include "instructions/limits.h"
#include "instructions/vector/repeats.h"
#include "numerics/rearrange.h"
#include "numerics/scratch.h"

namespace belay {
namespace {

thread_local Scratch staged_offsets, staged_elements, staged_bits, kept;

// One offset for each lane. A masked lane gets that of a lane which takes part.
std::span<const uint32_t> offsets_in(const Operand& operand) {
  const uint64_t count = operand.footprint.length / sizeof(uint32_t);
  if (!operand.footprint.is_masked()) return {operand.data<uint32_t>(), count};
  uint32_t* offsets = staged_offsets.get<uint32_t>(count);
  std::fill_n(offsets, count, operand.data<uint32_t>()[operand.footprint.hull().begin / sizeof(uint32_t)]);
  pack(operand, reinterpret_cast<std::byte*>(offsets));
  return {offsets, count};
}

Operand offsets_operand(const Offsets& offsets, const Repeats& repeats) {
  Footprint footprint = Footprint::dense(repeats.count * sizeof(uint32_t));
  if (repeats.is_masked) footprint.masked(repeats.mask, repeats.lanes, sizeof(uint32_t));
  return reads("offset", offsets.region, footprint);
}

// The operand that offsets point into. It is not known before they have been read.
class IndexedOperand {
 public:
  IndexedOperand(const char* role, Access access, const Region& region, uint32_t base, unsigned unit)
      : operand_{operand(role, access, region, {})}, base_(base), unit_(unit) {}

  // Returns where offsets count from, or null if the access must not be made.
  std::byte* admit(const Call& call, std::span<const uint32_t> offsets) {
    const OffsetSummary summary = summarize(offsets);
    if ((summary.bits | base_) % unit_ != 0) {
      report(call, Rule::Misaligned, Severity::Error,
             "has an offset that is not a multiple of {}. Offsets count bytes", unit_);
      return nullptr;
    }
    Operand& indexed = operand_[0];
    const int64_t lowest = int64_t{base_} + summary.lowest, end = int64_t{base_} + summary.highest + unit_;
    const bool is_inside = indexed.data() + end <= indexed.region.bounds.end;
    if (is_inside && !(indexed.is_written() && call.core->is_observed())) {
      // One range is far cheaper than an element at a time, but observers must know exactly what is written.
      positions_ = {lowest};
      indexed.footprint = Footprint::indexed(end - lowest, positions_.data(), 1);
    } else {
      positions_.assign(offsets.begin(), offsets.end());
      for (int64_t& position : positions_) position += base_;
      indexed.footprint = Footprint::indexed(unit_, positions_.data(), positions_.size());
    }
    // Kernels leave stale offsets in lanes that they do not use, and the card allows any within UB.
    if (const Extent ub = call.core->memory(Space::UB);
        !is_inside && !indexed.is_written() && indexed.data() + end <= ub.end) {
      report(call, Rule::OutOfBounds, Severity::Warning,
             "has an offset of {} bytes, which is past the end of {}", end - unit_, indexed.role);
      indexed.region.bounds = ub;
    }
    return admit_also(call, Pipe::V, operand_) ? indexed.data() + base_ : nullptr;
  }

 private:
  Operand operand_[1];
  uint32_t base_;
  unsigned unit_;
  std::vector<int64_t> positions_;
};

void issue_gather(const Call& call, unsigned unit, const Operand& dst, const Region& src,
                  const Operand& offsets, uint32_t base) {
  issue(call, Pipe::V, 0, {dst, offsets}, [=](Operands operands) {
    const std::span<const uint32_t> all = offsets_in(operands[1]);
    const std::byte* from = IndexedOperand("src", Access::Read, src, base, unit).admit(call, all);
    if (!from) return;
    if (operands[0].footprint.is_dense()) return gather(unit, all, operands[0].data(), from);
    std::byte* elements = staged_elements.get(all.size() * unit);
    gather(unit, all, elements, from);
    unpack(elements, operands[0]);
  });
}

struct SelectedCount {
  uint64_t value;
};

// The fixed patterns take every `step`th lane from `first` on.
struct Stepping {
  unsigned first, step;
};
constexpr Stepping kPatterns[] = {{0, 2}, {1, 2}, {0, 4}, {1, 4}, {2, 4}, {3, 4}, {0, 1}};

// The operand's stream, with room to read past its end.
const std::byte* packed(const Operand& source, Scratch& scratch) {
  std::byte* bytes = scratch.get(source.footprint.length + kCompressSlackBytes);
  pack(source, bytes);
  return bytes;
}

}  // namespace

void gather_elements(const Call& call, unsigned element_bytes, const Region& dst, uint16_t dst_repeat_stride,
                     const Region& src, const Offsets& offsets, const Coverage& coverage) {
  const Repeats repeats = resolve(call, coverage, 8 * element_bytes);
  if (repeats.is_empty()) return;
  issue_gather(call, element_bytes,
               writes("dst", dst, repeats.footprint(8 * element_bytes, {1, dst_repeat_stride})), src,
               offsets_operand(offsets, repeats), offsets.base);
}

void gather_blocks(const Call& call, const Region& dst, Strides strides, const Region& src,
                   const Offsets& offsets, int64_t times) {
  if (!is_vector_core(call) || times == 0) return;
  strides.block = std::max<uint16_t>(strides.block, 1);
  issue_gather(call, kBlockBytes,
               writes("dst", dst, unmasked_repeats(times * kRepeatBytes, 8, false).footprint(8, strides)),
               src,
               reads("offset", offsets.region, Footprint::dense(times * kBlocksPerRepeat * sizeof(uint32_t))),
               offsets.base);
}

void scatter_elements(const Call& call, unsigned element_bytes, const Region& dst, const Region& src,
                      uint16_t src_repeat_stride, const Offsets& offsets, const Coverage& coverage) {
  const Repeats repeats = resolve(call, coverage, 8 * element_bytes);
  if (repeats.is_empty()) return;
  issue(call, Pipe::V, 0,
        {reads("src", src, repeats.footprint(8 * element_bytes, {1, src_repeat_stride})),
         offsets_operand(offsets, repeats)},
        [=](Operands operands) {
          const std::span<const uint32_t> all = offsets_in(operands[1]);
          std::byte* to =
              IndexedOperand("dst", Access::Write, dst, offsets.base, element_bytes).admit(call, all);
          if (!to) return;
          operands[0].footprint.for_each_range([&](int64_t offset, uint64_t bytes, uint64_t position) {
            scatter(element_bytes, all.subspan(position / element_bytes, bytes / element_bytes), to,
                    operands[0].data() + offset);
          });
        });
}

uint64_t gather_selected(const Call& call, unsigned element_bytes, const Region& dst, const Region& src,
                         Strides strides, uint64_t lanes, uint64_t times, const Selection& selection) {
  if (!is_vector_core(call) ||
      !require_range(call, "src1Pattern", selection.pattern, 0, std::size(kPatterns)))
    return 0;
  uint64_t& count = call.core->state<SelectedCount>().value = 0;
  if (lanes == 0 || times == 0) return 0;

  const uint64_t row_bytes = lanes * element_bytes, bit_bytes = ceil_div(lanes, 8);
  Footprint rows = strides.block == 1
                       ? Footprint::dense(row_bytes)
                       : Footprint::dense(kBlockBytes)
                             .repeated(ceil_div(row_bytes, kBlockBytes), strides.block * kBlockBytes);
  const uint64_t pitch = rows.length;
  Operand sources[] = {
      reads("src0", src, rows.repeated(times, strides.repeat * kBlockBytes)),
      reads("src1Pattern", selection.bits,
            Footprint::dense(bit_bytes).repeated(times, selection.bits_stride * kBlockBytes))};
  // The scalar unit waits for the count, so this runs now.
  call.core->finish(Pipe::V);
  if (!call.core->admit({call, Pipe::V, 0, sources, selection.pattern ? 1u : 2u})) return 0;

  const std::byte* elements = packed(sources[0], staged_elements);
  std::byte* result = kept.get(times * row_bytes + kCompressSlackBytes);
  if (selection.pattern) {
    const auto [first, step] = kPatterns[selection.pattern - 1];
    const uint64_t per_row = (lanes + step - 1 - first) / step;
    Rearrangement(element_bytes)
        .along(per_row, element_bytes, step * element_bytes)
        .along(times, per_row * element_bytes, pitch)
        .run(result, elements + first * element_bytes);
    count = per_row * times;
  } else {
    const std::byte* bits = packed(sources[1], staged_bits);
    for (uint64_t row = 0; row < times; ++row)
      count += compress(element_bytes, lanes, result + count * element_bytes, elements + row * pitch,
                        bits + row * bit_bytes);
  }
  Operand destination[] = {writes("dst", dst, Footprint::dense(count * element_bytes))};
  if (count != 0 && admit_also(call, Pipe::V, destination)) unpack(result, destination[0]);
  return count;
}

uint64_t lanes_to_select(const Call& call, unsigned element_bytes) {
  const VectorRegisters& registers = vector_registers(call);
  return registers.is_counting() ? registers.mask.words[0] : kRepeatBytes / element_bytes;
}

uint64_t selected_count(const Call& call) { return call.core->state<SelectedCount>().value; }

}  // namespace belay
