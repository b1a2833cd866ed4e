// What bisheng binds arrays to that are declared in a local memory.
#pragma once

#include "belay/device/local_allocation.h"

namespace belay {

// The compiler's plugin knows these by name, and calls them once for a whole block of SIMT threads.
extern "C" {
BELAY_DISTINCT_CALL std::byte* belay_static_array(Space space, const void* key, uint64_t bytes);
BELAY_DISTINCT_CALL std::byte* belay_dynamic_array();
}

// What `__ubuf__ T name[N]` is bound to. The lambda's type stands for the declaration.
template <Space kSpace, class Declaration>
struct StaticArray {
  template <class Array>
  BELAY_API operator Array&() const {
    static char key;
    std::byte* const data = belay_static_array(kSpace, &key, sizeof(Array));
    return *reinterpret_cast<Array*>(kSpace == Space::UB ? for_plain_accesses(data) : data);
  }
};
template <Space kSpace, class Declaration>
StaticArray<kSpace, Declaration> static_array(Declaration) {
  return {};
}

// What `extern __ubuf__ T name[]` is bound to.
struct DynamicArray {
  template <class Array>
  BELAY_API operator Array&() const {
    return *reinterpret_cast<Array*>(for_plain_accesses(belay_dynamic_array()));
  }
};

}  // namespace belay
