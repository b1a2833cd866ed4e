// The chip, as code that has no tiling context asks for it.
#pragma once

#include <string>

#include "belay/device/chip.h"
#include "graph/ascend_string.h"
#include "tiling/platform/platform_ascendc.h"

namespace belay {

// The chip that the operators of the package which holds `address` run on.
const Chip& chip_of_package_at(const void* address);

}  // namespace belay

namespace op {

// Operators compare these by order.
// clang-format off
#define BELAY_SOC_VERSIONS(X)                                                                      \
  X(ASCEND910) X(ASCEND910B) X(ASCEND910_93) X(ASCEND950) X(ASCEND910E) X(ASCEND310) X(ASCEND310P) \
  X(ASCEND310B) X(ASCEND310C) X(ASCEND610LITE) X(KIRINX90) X(KIRIN9030) X(ASCEND350)
// clang-format on
#define BELAY_ENUMERATOR(name) name,
enum class SocVersion {
  BELAY_SOC_VERSIONS(BELAY_ENUMERATOR) ASCEND910_95 = ASCEND950,
  RESERVED_VERSION = 99999
};
#undef BELAY_ENUMERATOR

ge::AscendString ToString(SocVersion socVersion);

class PlatformInfo {
 public:
  explicit PlatformInfo(const belay::Chip& chip) : chip_(chip) {}

  SocVersion GetSocVersion() const;
  std::string GetSocLongVersion() const { return chip_.name; }
  NpuArch GetCurNpuArch() const { return static_cast<NpuArch>(chip_.arch); }
  int32_t GetDeviceId() const;
  uint32_t GetCubeCoreNum() const { return chip_.cube_cores; }
  uint32_t GetVectorCoreNum() const { return chip_.vector_cores; }
  int64_t GetBlockSize() const { return belay::kBlockBytes; }

 private:
  const belay::Chip& chip_;
};

// Hidden, so that each package has its own.
[[gnu::visibility("hidden")]] inline const PlatformInfo& GetCurrentPlatformInfo() {
  static const PlatformInfo info(belay::chip_of_package_at(&info));
  return info;
}

}  // namespace op
