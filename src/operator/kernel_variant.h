#pragma once

#include "operator/target.h"

namespace belay {

// The kernel for these dtypes and this tiling key. It is compiled unless the cache has it.
const Kernel& kernel_variant(Target& target, const Signature& signature, uint64_t key);

// Throws the compiler's messages unless one variant compiles.
void check_first_variant(const Target& target);

// If so, the kernel takes a place to write them, between the outputs and the workspace.
bool has_computed_shapes(const Target& target);

}  // namespace belay
