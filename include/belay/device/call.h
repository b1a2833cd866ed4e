#pragma once

#include <cstdint>

#include "belay/device/this_core.h"

// Marks a vendor-named function. Inlining it puts each Call that it makes at an address of its own in the
// user's function, from which a report finds the user's line.
#define BELAY_API __attribute__((always_inline)) inline

#ifdef __clang__
#define BELAY_DISTINCT_CALL __attribute__((noinline, nomerge))
#define BELAY_DISTINCT_STATEMENT [[clang::nomerge]]
#else
#define BELAY_DISTINCT_CALL __attribute__((noinline))
#define BELAY_DISTINCT_STATEMENT
#endif

namespace belay {

// What a call from this place would have as its return address, without the cost of the call.
BELAY_API const void* next_instruction() {
  const void* address;
  BELAY_DISTINCT_STATEMENT {
#ifdef __aarch64__
    asm volatile("adr %0, . + 4" : "=r"(address));
#else
    asm volatile("lea 0(%%rip), %0" : "=r"(address));
#endif
  }
  return address;
}

// One use of a kernel API by the user. Library functions take it first, and a BELAY_API function passes
// its name for it: `belay::copy("DataCopy", ...)`.
struct Call {
  // Throws an Error outside a kernel.
  BELAY_API Call(const char* api) : api(api), site(next_instruction()), core(this_core.direct_caller) {
    if (__builtin_expect(core == nullptr, 0)) join_composite();
  }
  Call(const char* api, const void* site, Core* core) : api(api), site(site), core(core) {}

  const char* api;
  const void* site;  // A return address in the user's code.
  Core* core;

 private:
  void join_composite();
};

// While it lives, instructions are attributed to `call`. For APIs that headers build from other APIs.
class CompositeCall {
 public:
  explicit CompositeCall(const Call& call);
  ~CompositeCall();
  CompositeCall(const CompositeCall&) = delete;
  CompositeCall& operator=(const CompositeCall&) = delete;

 private:
  Call call_;
};

}  // namespace belay
