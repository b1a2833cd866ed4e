#include "helper.h"
#include "opdev/platform.h"

float Factor() {
  const int64_t count = op::GetCurrentPlatformInfo().GetBlockSize();
  float zeros[count] = {};  // Only g++ allows this.
  return 10 + zeros[count - 1];
}
