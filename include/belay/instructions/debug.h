#pragma once

#include <cstdio>

#include "belay/device/region.h"
#include "belay/numerics/numbers.h"

namespace belay {

// A value to print. It keeps its own type, so a wrong length in the format does no harm.
struct PrintArgument {
  template <class T>
  PrintArgument(T value) : bytes(sizeof(T)) {
    if constexpr (std::is_pointer_v<T> || std::is_null_pointer_v<T>) {
      is_pointer = true;
      integer = reinterpret_cast<intptr_t>(value);
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      integer = static_cast<int64_t>(value);
    } else {
      is_real = true;
      real = static_cast<double>(value);
    }
  }

  union {
    int64_t integer;
    double real;
  };
  uint8_t bytes;
  bool is_real = false;
  bool is_pointer = false;
};

struct Message {
  const char* format;
  const PrintArgument* arguments;
  unsigned count;
};

bool is_in_kernel();

// Each line is headed by the core's name. Output comes core by core, whatever the number of threads.
void print(const Call& call, const Message& message);

// Ends the launch, or the process if this is host code.
[[noreturn]] BELAY_DISTINCT_CALL void fail_assertion(const char* file, int line, const char* condition,
                                                     const Message& message);
[[noreturn]] void trap(const Call& call);

// Prints `count` elements, nested by `shape` if there is one.
void dump(const Call& call, const Region& region, ElementType type, uint32_t label, uint32_t count,
          const uint32_t* shape = nullptr, unsigned rank = 0);
// The same for values that no memory holds.
void dump_register(const Call& call, const void* values, ElementType type, uint32_t label, uint32_t count);

void print_time_stamp(const Call& call, uint32_t label, uint64_t cycle);

// Both the global namespace and the vendor's borrow this one function, so that they never compete.
namespace printing {

template <class... Args>
BELAY_API int printf(const char* format, Args... args) {
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wformat-security"
  if (!is_in_kernel()) return std::fprintf(stdout, format, args...);
#pragma GCC diagnostic pop
#if !defined(ASCENDC_DUMP) || ASCENDC_DUMP
  const PrintArgument arguments[] = {args..., 0};
  print("printf", {format, arguments, sizeof...(Args)});
#endif
  return 0;
}

}  // namespace printing

template <class... Args>
[[noreturn]] BELAY_API void assertion_failed(const char* file, int line, const char* condition,
                                             const char* format = "", Args... args) {
  const PrintArgument arguments[] = {args..., 0};
  fail_assertion(file, line, condition, {format, arguments, sizeof...(Args)});
}

}  // namespace belay
