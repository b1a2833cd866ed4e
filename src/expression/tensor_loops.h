#pragma once

// Loops that whole tensors need and no instruction does.

#include "belay/numerics/loops.h"

namespace belay {

// For floats of 16 bits and more. Otherwise it is false.
Loop xdivy_loop(ElementType type);

// Between a complex type and that of its parts. The imaginary part is zero, or is dropped.
const LoopBody* from_real_body(ElementType complex);
const LoopBody* to_real_body(ElementType complex);

}  // namespace belay
