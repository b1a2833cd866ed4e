#pragma once

#include "belay/device/region.h"
#include "belay/instructions/coverage.h"
#include "belay/numerics/element_type.h"
#include "belay/numerics/reduction_kind.h"

namespace belay {

// Which neighbouring lanes become one result.
enum class ReducedGroup : uint8_t { Pair, Block, Repeat };

// What Max and Min write for each result. In the order of the vendor's ReduceOrder.
enum class ReducedOutput : uint8_t { ValueThenIndex, IndexThenValue, Value, Index };

struct GroupReduction {
  Reduction reduction;
  ReducedGroup group;
  ReducedOutput output;
  ElementType result_type, type;
  int32_t dst_stride;  // Between repeats, in units of one repeat's results.
  int32_t src_block_stride, src_repeat_stride;
};
void reduce_each_group(const Call& call, const GroupReduction& reduction, const Region& dst,
                       const Region& src, const Coverage& coverage);

struct WholeReduction {
  Reduction reduction;
  ElementType type;
  bool with_index = false;
  int32_t src_repeat_stride = 8;
};
void reduce_whole(const Call& call, const WholeReduction& reduction, const Region& dst, const Region& src,
                  const Region& scratch, const Coverage& coverage);

// Sums the repeats in turn into the sum register.
void accumulate_repeats(const Call& call, ElementType type, const Region& src, Strides strides,
                        const Coverage& coverage);

// What the latest reductions left for the scalar unit, as bits.
struct ReductionRegisters {
  uint64_t sum, extreme, extreme_index;
};
ReductionRegisters reduction_registers(const Call& call);

}  // namespace belay
