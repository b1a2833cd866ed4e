#pragma once

// What the compiler's plugin calls before a loop of register code.

#include "belay/instructions/reg/windows.h"

namespace belay::reg {

struct Rounds {
  void* place;       // Of the first round's bytes. Null if the loop must locate each access itself.
  const void* site;  // The caller, which the loop's later rounds are to give as their own.
};

// Checks and locates the accesses that one line is about to make in `count` rounds, each `step` bytes after
// the last. Ask for a loop's stores first: they may move the bytes that it loads.
extern "C" Rounds belay_locate_rounds(const char* api, const volatile void* pointer, Transfer transfer,
                                      int64_t step, uint64_t count);

}  // namespace belay::reg
