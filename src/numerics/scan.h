#pragma once

#include <cstdint>

namespace belay {

// How many of the `count` elements at `elements`, from the first on, are equal.
uint32_t count_equal(const void* elements, uint32_t element_bytes, uint32_t count);

// How many of the `count` values, from the first on, are each `step` more than the one before.
uint32_t count_in_step(const uint64_t* values, uint64_t step, uint32_t count);

}  // namespace belay
