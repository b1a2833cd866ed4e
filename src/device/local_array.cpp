#include "belay/device/local_array.h"

#include "device/core.h"

namespace belay {

std::byte* belay_static_array(Space space, const void* key, uint64_t bytes) {
  return reserve_static(call_at("a static array", __builtin_return_address(0)), space, key, bytes);
}

std::byte* belay_dynamic_array() {
  return dynamic_ub(call_at("an extern __ubuf__ array", __builtin_return_address(0)));
}

}  // namespace belay
