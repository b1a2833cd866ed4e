#pragma once

#include "acl/acl_rt.h"
#include "runtime/context.h"
#include "runtime/handles.h"
#include "runtime/status.h"

namespace belay {

// For the timeouts that take -1 as "for ever".
inline Timeout timeout_from(int32_t milliseconds) {
  if (milliseconds == -1) return std::nullopt;
  if (milliseconds < 0)
    throw Error("the timeout is {}, and must be -1 or a number of milliseconds", milliseconds);
  return std::chrono::milliseconds(milliseconds);
}

// The body of an entry point that has one result. `find` runs only if there is somewhere to put it.
template <class T, class Find>
aclError answer(const char* api, T* result, const Find& find) {
  return status_of(api, [&] {
    T& place = *non_null(result, "the pointer for the result");
    place = static_cast<T>(find());
  });
}

}  // namespace belay
