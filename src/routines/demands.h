#pragma once

// The reference asks things of a routine's caller that Belay's own routines can do without. Breaking one is a
// warning, since the reference seldom says what the card then does.

#include "belay/routines/rows.h"
#include "device/fault.h"

namespace belay {

void expect_multiple(const Call& call, const char* parameter, uint64_t value, uint64_t step);

inline void expect_whole_blocks(const Call& call, const char* parameter, uint64_t count, ElementType type) {
  expect_multiple(call, parameter, count, block_aligned(1, type));
}

// Without a sharedTmpBuffer, an A2 routine takes the UB that no buffer has reserved.
void expect_temporary_space(const Call& call, const Region& given);

// `bytes` are those of another operand.
void expect_apart_from_temporary(const Call& call, const Region& given, const char* role, Extent bytes);

}  // namespace belay
