#pragma once

#include <cassert>

#include "belay/instructions/debug.h"
#include "utils/debug/asc_printf.h"

#define BELAY_ASSERT(condition, ...) \
  ((condition) ? void() : ::belay::assertion_failed(__FILE__, __LINE__, #condition, ##__VA_ARGS__))

#if defined(ASCENDC_DUMP) && !ASCENDC_DUMP
#define ascendc_assert(...) void()
#else
#define ascendc_assert(...) BELAY_ASSERT(__VA_ARGS__)
#endif

// A kernel's assert takes a message too.
#undef assert
#ifdef NDEBUG
#define assert(...) void()
#else
#define assert(...) BELAY_ASSERT(__VA_ARGS__)
#endif

// Only CPU mode compiles these, so kernels name things in them that the card's compiler never sees.
#ifdef ASCENDC_CPU_DEBUG
#define KERNEL_LOG(level, format, ...) ::belay::printing::printf("[" #level "] " format "\n", ##__VA_ARGS__)
#define ASCENDC_ASSERT(condition, ...)                           \
  do {                                                           \
    if (!(condition)) {                                          \
      __VA_ARGS__;                                               \
      ::belay::assertion_failed(__FILE__, __LINE__, #condition); \
    }                                                            \
  } while (false)
#define ASSERT(...) BELAY_ASSERT(__VA_ARGS__)
#else
#define KERNEL_LOG(...)
#define ASCENDC_ASSERT(...)
#define ASSERT(...)
#endif
#define ASCENDC_DEBUG_ASSERT(...) ASCENDC_ASSERT(__VA_ARGS__)

BELAY_API void trap() { belay::trap("trap"); }
BELAY_API void __trap() { belay::trap("__trap"); }

namespace AscendC {

BELAY_API void Trap() { belay::trap("Trap"); }

}  // namespace AscendC
