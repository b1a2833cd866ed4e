#pragma once

#include "platform/platform_infos_def.h"
#include "platform/soc_spec.h"

namespace fe {

struct StrInfo {
  std::string short_soc_version;
};
struct SoCInfo {
  uint32_t ai_core_cnt = 0;
  uint32_t vector_core_cnt = 0;
};
struct PlatformInfo {
  StrInfo str_info;
  SoCInfo soc_info;
};
struct OptionalInfo {
  std::string soc_version;
};

// For inference functions, whose contexts do not know the chip.
class PlatformInfoManager {
 public:
  static PlatformInfoManager& Instance() {
    static PlatformInfoManager manager;
    return manager;
  }

  uint32_t GetPlatformInfoWithOutSocVersion(PlatformInfo& platform_info, OptionalInfo& optional_info) const {
    const PlatFormInfos chip;
    chip.GetPlatformRes("version", "Short_SoC_version", platform_info.str_info.short_soc_version);
    chip.GetPlatformRes("version", "SoC_version", optional_info.soc_version);
    platform_info.soc_info.ai_core_cnt = chip.GetCoreNumByType("AiCore");
    platform_info.soc_info.vector_core_cnt = chip.GetCoreNumByType("VectorCore");
    return 0;
  }
};

}  // namespace fe
