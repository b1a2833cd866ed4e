// The current chip, as code that has no tiling context asks for it.
#pragma once

#include "tiling/platform/platform_ascendc.h"

namespace op {

using platform_ascendc::SocVersion;

class PlatformInfo {
 public:
  SocVersion GetSocVersion() const { return chip_.GetSocVersion(); }
  NpuArch GetCurNpuArch() const { return chip_.GetCurNpuArch(); }
  uint32_t GetCubeCoreNum() const { return chip_.GetCoreNumAic(); }
  uint32_t GetVectorCoreNum() const { return chip_.GetCoreNumAiv(); }
  int64_t GetBlockSize() const { return 32; }

 private:
  platform_ascendc::PlatformAscendC chip_{nullptr};
};

inline const PlatformInfo& GetCurrentPlatformInfo() {
  static const PlatformInfo info;
  return info;
}

}  // namespace op
