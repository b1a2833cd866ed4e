#pragma once

// What the compiler's plugin makes scalar code use, to check its loads and stores through raw pointers.

#include "belay/device/region.h"

namespace belay {

// An access needs no closer look if its address is computed from one of `bases`, and it lies within `limits`.
struct PointerWindow {
  Extent bases, limits;
};

// The first half serve reads. Within a half, any window is valid for any access.
constexpr uint32_t kPointerWindows = 64;

extern "C" {
// Null unless the calling thread runs cores that are checked.
extern __thread PointerWindow* belay_pointer_windows;
// Makes that one of belay_pointer_windows a window for `base`.
void belay_move_window(PointerWindow* all, uint32_t number, std::byte* base);
// Reports what is wrong with the access, if anything, and returns whether it may be made.
bool belay_admit_pointer(bool writes, std::byte* base, std::byte* begin, uint64_t bytes);
}

}  // namespace belay
