// The ways to start a vector function on the 950.
#pragma once

#include "belay/instructions/system.h"
#include "cce/simt.h"

#define __VEC_SCOPE__ if (::belay::enter_vector_function("__VEC_SCOPE__"); true)

template <auto funcPtr, class... Args>
BELAY_API void asc_vf_call(Args&&... args) {
  belay::enter_vector_function("asc_vf_call");
  funcPtr(static_cast<Args&&>(args)...);
}

// Runs a SIMT function on each of a block of threads.
template <auto funcPtr, class... Args>
BELAY_API void asc_vf_call(dim3 threadNums, Args... args) {
  auto body = [args...]() mutable { funcPtr(args...); };
  belay::simt::run_threads<decltype(body)>("asc_vf_call", threadNums, &body);
}

namespace AscendC {

using ::asc_vf_call;

template <auto funcPtr, class... Args>
BELAY_API void VF_CALL(Args&&... args) {
  asc_vf_call<funcPtr>(static_cast<Args&&>(args)...);
}

}  // namespace AscendC
