// What bisheng binds arrays to that are declared in a local memory.
#pragma once

#include "belay/device/local_allocation.h"

namespace belay {

// What `__ubuf__ T name[N]` is bound to. The lambda's type stands for the declaration.
template <Space kSpace, class Declaration>
struct StaticArray {
  template <class Array>
  BELAY_API operator Array&() const {
    static char key;
    return *reinterpret_cast<Array*>(reserve_static("a static array", kSpace, &key, sizeof(Array)));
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
    return *reinterpret_cast<Array*>(dynamic_ub("an extern __ubuf__ array"));
  }
};

}  // namespace belay
