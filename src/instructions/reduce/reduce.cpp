#include "belay/instructions/reduce.h"

#include <cstring>

#include "belay/numerics/loops.h"
#include "belay/support/arithmetic.h"
#include "instructions/limits.h"
#include "instructions/vector/repeats.h"
#include "numerics/reduction.h"
#include "numerics/scratch.h"

namespace belay {
namespace {

thread_local Scratch staged, widened, results, records;

bool is_a2(const Call& call) { return call.core->chip().arch == Arch::Dav2201; }

// The source as `count` dense lanes, in which those that take no part hold the identity.
const std::byte* lanes_of(const Operand& source, Reduction reduction, ElementType type, uint64_t count) {
  const uint64_t bytes = bytes_of(type, count);
  if (source.footprint.is_dense() && source.footprint.length == bytes) return source.data();
  std::byte* lanes = staged.get(bytes);
  const uint64_t identity = identity_of(reduction, type);
  const uint64_t written = source.footprint.is_masked() ? 0 : source.footprint.length;
  fill(type, (bytes - written) / bytes_of(type), lanes + written, &identity);
  pack(source, lanes);
  return lanes;
}

// The first lane that takes part and holds `value`.
uint32_t index_of(const Repeats& repeats, ElementType type, uint64_t count, const std::byte* lanes,
                  const void* value) {
  uint32_t index = find_element(type, count, lanes, value);
  while (!repeats.mask[index % repeats.lanes]) ++index;
  return index;
}

bool require_stride(const Call& call, const char* parameter, int32_t stride) {
  return require_range(call, parameter, stride, 0, UINT16_MAX);
}

struct GroupLayout {
  uint32_t lanes;         // In a group.
  uint32_t per_repeat;    // Groups.
  uint32_t record_bytes;  // Written for each group.

  GroupLayout(const GroupReduction& reduction, const Repeats& repeats)
      : lanes(reduction.group == ReducedGroup::Pair    ? 2
              : reduction.group == ReducedGroup::Block ? repeats.lanes / kBlocksPerRepeat
                                                       : repeats.lanes),
        per_repeat(repeats.lanes / lanes),
        record_bytes(
            reduction.output == ReducedOutput::Index
                ? sizeof(uint32_t)
                : bytes_of(reduction.result_type, reduction.output == ReducedOutput::Value ? 1 : 2)) {}
};

LaneMask groups_with_a_lane(const Repeats& repeats, uint32_t group_lanes) {
  LaneMask groups{};
  for (uint32_t lane = 0; lane < repeats.lanes; ++lane)
    groups.words[0] |= uint64_t{repeats.mask[lane]} << (lane / group_lanes);
  return groups;
}

// Pairs each repeat's extreme with its lane.
const std::byte* with_indices(const GroupReduction& reduction, const Repeats& repeats, uint32_t record_bytes,
                              const std::byte* lanes, const std::byte* values) {
  const uint64_t size = bytes_of(reduction.type);
  std::byte* const first = records.get(repeats.times * record_bytes);
  for (uint64_t repeat = 0; repeat < repeats.times; ++repeat, values += size) {
    std::byte* record = first + repeat * record_bytes;
    const uint32_t index =
        index_of(repeats, reduction.type, repeats.lanes, lanes + repeat * kRepeatBytes, values);
    if (reduction.output == ReducedOutput::Index) {
      std::memcpy(record, &index, sizeof index);
    } else {
      const bool value_leads = reduction.output == ReducedOutput::ValueThenIndex;
      std::memcpy(record + (value_leads ? 0 : size), values, size);
      std::memcpy(record + (value_leads ? size : 0), &index, size);
    }
  }
  return first;
}

void remember_extreme(Core& core, const GroupReduction& reduction, const Repeats& repeats,
                      const std::byte* lanes, const std::byte* values) {
  uint64_t extreme = 0;
  reduce_rows(reduction.reduction, reduction.type, 1, repeats.times, 0, &extreme, values);
  const uint64_t repeat = find_element(reduction.type, repeats.times, values, &extreme);
  ReductionRegisters& registers = core.state<ReductionRegisters>();
  registers.extreme = extreme;
  registers.extreme_index = repeat * repeats.lanes + index_of(repeats, reduction.type, repeats.lanes,
                                                              lanes + repeat * kRepeatBytes, &extreme);
}

// The reference's three orders of summation. Each sums within a repeat as a tree.
enum class SumOrder : uint8_t { RepeatsInTurn, RepeatsAsTree, LanesFirst };

SumOrder order_of_sum(const Call& call, ElementType type, const Repeats& repeats, bool is_counted) {
  if (is_a2(call)) return is_counted ? SumOrder::RepeatsInTurn : SumOrder::RepeatsAsTree;
  const uint64_t bytes = bytes_of(type, repeats.count);
  const bool is_short = is_counted && kRepeatBytes < bytes && bytes <= 4 * kRepeatBytes;
  return is_short || bits_of(type) == 64 ? SumOrder::LanesFirst : SumOrder::RepeatsAsTree;
}

uint64_t sum_in_order(SumOrder order, ElementType type, const Repeats& repeats, const std::byte* lanes) {
  const uint64_t size = bytes_of(type), zero = 0;
  uint64_t count = repeats.times, total = 0;
  std::byte* partial = results.get(round_up(count * size, kRepeatBytes));
  if (order == SumOrder::LanesFirst) {
    const Loop add = arithmetic_loop(Op::Add, type);
    std::memcpy(partial, lanes, kRepeatBytes);
    for (uint64_t i = 1; i < count; ++i) add(repeats.lanes, partial, partial, lanes + i * kRepeatBytes);
    count = repeats.lanes;
  } else {
    reduce_groups(Reduction::Sum, type, count, repeats.lanes, partial, lanes);
  }
  if (order == SumOrder::RepeatsInTurn) return sum_in_turn(type, count, partial);
  while (count > 1) {
    const uint64_t groups = ceil_div(count, repeats.lanes);
    fill(type, groups * repeats.lanes - count, partial + count * size, &zero);
    reduce_groups(Reduction::Sum, type, groups, repeats.lanes, partial, partial);
    count = groups;
  }
  std::memcpy(&total, partial, size);
  return total;
}

}  // namespace

void reduce_each_group(const Call& call, const GroupReduction& reduction, const Region& dst,
                       const Region& src, const Coverage& coverage) {
  const Repeats repeats = resolve(call, coverage, bits_of(reduction.type));
  if (repeats.is_empty() ||
      (!vector_registers(call).is_counting() && !require_repeat_time(call, repeats.times)) ||
      !require_stride(call, "dstRepStride", reduction.dst_stride) ||
      !require_stride(call, "srcBlkStride", reduction.src_block_stride) ||
      !require_stride(call, "srcRepStride", reduction.src_repeat_stride))
    return;

  const GroupLayout layout(reduction, repeats);
  const uint64_t groups = ceil_div(repeats.count, layout.lanes);
  const uint32_t repeat_bytes = layout.per_repeat * layout.record_bytes;
  Footprint written = Footprint::dense(repeat_bytes)
                          .repeated(repeats.times, int64_t{reduction.dst_stride} * repeat_bytes)
                          .truncated(groups * layout.record_bytes);
  // Where a whole group is masked the A2 writes nothing, and the 950 the identity.
  if (repeats.is_masked && is_a2(call))
    written.masked(groups_with_a_lane(repeats, layout.lanes), layout.per_repeat, layout.record_bytes);
  const Strides strides{uint16_t(reduction.src_block_stride), uint16_t(reduction.src_repeat_stride)};
  const bool is_remembered =
      is_a2(call) && reduction.group == ReducedGroup::Repeat && reduction.reduction != Reduction::Sum;

  issue(call, Pipe::V, repeats.count % layout.lanes == 0 ? groups : 0,
        {writes("dst", dst, written, std::min(repeat_bytes, kBlockBytes)),
         reads("src", src, repeats.footprint(bits_of(reduction.type), strides))},
        [=, core = call.core](Operands operands) {
          const uint64_t count = groups * layout.lanes;
          const std::byte* lanes = lanes_of(operands[1], reduction.reduction, reduction.type, count);
          if (reduction.result_type != reduction.type) {
            std::byte* wide = widened.get(bytes_of(reduction.result_type, count));
            convert_loop(reduction.result_type, reduction.type)(count, wide, lanes);
            lanes = wide;
          }
          std::byte* values = results.get(bytes_of(reduction.result_type, groups));
          reduce_groups(reduction.reduction, reduction.result_type, groups, layout.lanes, values, lanes);
          if (is_remembered) remember_extreme(*core, reduction, repeats, lanes, values);
          unpack(reduction.output == ReducedOutput::Value
                     ? values
                     : with_indices(reduction, repeats, layout.record_bytes, lanes, values),
                 operands[0]);
        });
}

void reduce_whole(const Call& call, const WholeReduction& whole, const Region& dst, const Region& src,
                  const Region& scratch, const Coverage& coverage) {
  const Repeats repeats = resolve(call, coverage, bits_of(whole.type));
  if (repeats.is_empty() || !require_stride(call, "srcRepStride", whole.src_repeat_stride)) return;
  const ElementType type = whole.type;
  const unsigned size = bytes_of(type);
  const bool is_sum = whole.reduction == Reduction::Sum;
  const SumOrder order = order_of_sum(call, type, repeats, coverage.form != Coverage::Form::Mask);

  // The A2 leaves a result, or a result and an index, for each repeat in the temporary buffer.
  const bool uses_scratch = is_a2(call) && !(is_sum && order == SumOrder::RepeatsInTurn);
  Operand operands[] = {
      operand("sharedTmpBuffer", Access::Scratch, scratch,
              Footprint::dense(repeats.times * size * (is_sum ? 1 : 2))),
      writes("dst", dst, Footprint::dense(whole.with_index ? 2 * size : size), size),
      reads("src", src, repeats.footprint(bits_of(type), {1, uint16_t(whole.src_repeat_stride)}))};
  issue({call, Pipe::V, 1, operands + !uses_scratch, 2u + uses_scratch}, [=, core = call.core](Operands all) {
    const Operands used = all.last(2);
    ReductionRegisters& registers = core->state<ReductionRegisters>();
    if (is_sum) {
      registers.sum = sum_in_order(order, type, repeats,
                                   lanes_of(used[1], whole.reduction, type, repeats.times * repeats.lanes));
      std::memcpy(used[0].data(), &registers.sum, size);
      return;
    }
    const std::byte* lanes = lanes_of(used[1], whole.reduction, type, repeats.count);
    registers.extreme = 0;
    reduce_rows(whole.reduction, type, 1, repeats.count, 0, &registers.extreme, lanes);
    if (whole.with_index) {
      registers.extreme_index = index_of(repeats, type, repeats.count, lanes, &registers.extreme);
      std::memcpy(used[0].data() + size, &registers.extreme_index, size);
    }
    std::memcpy(used[0].data(), &registers.extreme, size);
  });
}

void accumulate_repeats(const Call& call, ElementType type, const Region& src, Strides strides,
                        const Coverage& coverage) {
  const Repeats repeats = resolve(call, coverage, bits_of(type));
  if (repeats.is_empty()) return;
  issue(call, Pipe::V, 0, {reads("src", src, repeats.footprint(bits_of(type), strides))},
        [=, core = call.core](Operands operands) {
          const std::byte* lanes = lanes_of(operands[0], Reduction::Sum, type, repeats.times * repeats.lanes);
          core->state<ReductionRegisters>().sum = sum_in_order(SumOrder::RepeatsInTurn, type, repeats, lanes);
        });
}

ReductionRegisters reduction_registers(const Call& call) {
  call.core->finish(Pipe::V);
  return call.core->state<ReductionRegisters>();
}

}  // namespace belay
