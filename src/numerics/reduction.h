#pragma once

#include <cstddef>

#include "belay/numerics/element_type.h"
#include "belay/numerics/reduction_kind.h"

namespace belay {

// The element that changes no result, as its bits.
uint64_t identity_of(Reduction reduction, ElementType type);

// Reduces each `group` neighbours, a power of two, as a binary tree, and rounds to the type at every node.
void reduce_groups(Reduction reduction, ElementType type, size_t groups, size_t group, void* destination,
                   const void* source);

// Reduces each row to one element, in whatever order is quickest, and rounds once. `pitch` is in elements.
void reduce_rows(Reduction reduction, ElementType type, size_t rows, size_t columns, size_t pitch,
                 void* destination, const void* source);

// The bits of the sum of halves or floats, added from first to last and rounded at each step.
uint64_t sum_in_turn(ElementType type, size_t count, const void* source);

// The position of the first element that equals the one at `element`, or is NaN if that is. `count` if none.
size_t find_element(ElementType type, size_t count, const void* source, const void* element);

}  // namespace belay
