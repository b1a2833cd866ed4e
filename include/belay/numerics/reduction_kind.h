#pragma once

#include <cstdint>

namespace belay {

// Max and Min are NaN if any element is.
enum class Reduction : uint8_t { Sum, Max, Min, Product };

}  // namespace belay
