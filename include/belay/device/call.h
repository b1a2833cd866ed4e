#pragma once

#include <cstdint>

// Marks a vendor-named function. Inlining it puts each Call that it makes at an address of its own in the
// user's function, from which a report finds the user's line.
#define BELAY_API __attribute__((always_inline)) inline

#ifdef __clang__
#define BELAY_DISTINCT_CALL __attribute__((noinline, nomerge))
#else
#define BELAY_DISTINCT_CALL __attribute__((noinline))
#endif

namespace belay {

class Core;

// One use of a kernel API by the user. Library functions take it first, and a BELAY_API function passes
// its name for it: `belay::copy("DataCopy", ...)`.
struct Call {
  // Throws an Error outside a kernel.
  BELAY_DISTINCT_CALL Call(const char* api);
  Call(const char* api, const void* site, Core* core) : api(api), site(site), core(core) {}

  const char* api;
  const void* site;  // A return address in the user's code.
  Core* core;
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
