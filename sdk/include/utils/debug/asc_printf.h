#pragma once

#include "belay/instructions/debug.h"

using belay::printing::printf;

#ifdef __clang__
// Without arguments a template loses to the C library's function. The condition wins the tie.
BELAY_API int printf(const char* format) __attribute__((enable_if(true, ""))) {
  return belay::printing::printf(format);
}
#endif

namespace AscendC {

using belay::printing::printf;

template <class... Args>
BELAY_API void PRINTF(const char* format, Args... args) {
  belay::printing::printf(format, args...);
}

}  // namespace AscendC
