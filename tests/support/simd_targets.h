#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

namespace belay::testing {

// Runs `body` once for each SIMD target that Belay is built for and this CPU has.
template <class Body>
void on_each_simd_target(const Body& body) {
  const int64_t supported = hwy::SupportedTargets();
  for (const int64_t target : {HWY_AVX3, HWY_AVX2, HWY_SSE2, HWY_NEON, HWY_NEON_WITHOUT_AES, HWY_EMU128}) {
    if (!(supported & target)) continue;
    SCOPED_TRACE(hwy::TargetName(target));
    hwy::SetSupportedTargetsForTest(target);
    body();
  }
  hwy::SetSupportedTargetsForTest(0);
}

}  // namespace belay::testing
