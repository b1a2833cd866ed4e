// The ways to start a vector function on the 950.
#pragma once

#include "belay/instructions/system.h"

#define __VEC_SCOPE__ if (::belay::enter_vector_function("__VEC_SCOPE__"); true)

template <auto funcPtr, class... Args>
BELAY_API void asc_vf_call(Args&&... args) {
  belay::enter_vector_function("asc_vf_call");
  funcPtr(static_cast<Args&&>(args)...);
}

namespace AscendC {

using ::asc_vf_call;

template <auto funcPtr, class... Args>
BELAY_API void VF_CALL(Args&&... args) {
  asc_vf_call<funcPtr>(static_cast<Args&&>(args)...);
}

}  // namespace AscendC
