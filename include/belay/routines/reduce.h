#pragma once

#include "belay/numerics/reduction_kind.h"
#include "belay/routines/rows.h"

namespace belay {

enum class Along : uint8_t { Rows, Columns };

// Leaves one element for each row, or for each column. `averages` divides by how many went into it.
void reduce_matrix(const Call& call, Reduction reduction, Along along, bool averages, const Region& dst,
                   const Rows& src, const Region& scratch);

// Running sums. `last_row` gets a copy of the result's.
void accumulate(const Call& call, Along along, const Rows& dst, const Rows& last_row, const Rows& src,
                const Region& scratch);

// The saturated sum of a ^ b.
void sum_of_xor(const Call& call, const Rows& dst, const Rows& a, const Rows& b, const Region& scratch);

}  // namespace belay
