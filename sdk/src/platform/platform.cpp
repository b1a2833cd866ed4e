#include <strings.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "belay/support/arithmetic.h"
#include "platform/platform_infos_def.h"
#include "tiling/platform/platform_ascendc.h"

namespace {

using platform_ascendc::CoreMemType;
using platform_ascendc::SocVersion;

uint64_t memory_size(const belay::PlatformTable& table, CoreMemType type) {
  constexpr std::pair<const char*, const char*> kKeys[] = {
      {"AICoreSpec", "l0_a_size"}, {"AICoreSpec", "l0_b_size"}, {"AICoreSpec", "l0_c_size"},
      {"AICoreSpec", "l1_size"},   {"SoCInfo", "l2_size"},      {"AICoreSpec", "ub_size"},
      {"SoCInfo", "memory_size"},  {"AICoreSpec", "fb0_size"},  {"AICoreSpec", "bt_size"}};
  const auto index = static_cast<size_t>(type);
  return index < std::size(kKeys) ? table.number(kKeys[index].first, kKeys[index].second) : 0;
}

// A faked chip that gives only ai_core_cnt has that many cores of each kind.
uint32_t core_count(const belay::PlatformTable& table, const char* key) {
  const bool coupled = table.is_set("SoCInfo", "ai_core_cnt") && !table.is_set("SoCInfo", key);
  return static_cast<uint32_t>(table.number("SoCInfo", coupled ? "ai_core_cnt" : key));
}

struct Family {
  const char* name;
  SocVersion version;
  NpuArch arch;
};

// Tests may fake chips that Belay cannot run. The A3 family answers as the A2 does.
Family family_of(const belay::PlatformTable& table) {
  constexpr Family kFamilies[] = {{"Ascend910B", SocVersion::ASCEND910B, NpuArch::DAV_2201},
                                  {"Ascend910_93", SocVersion::ASCEND910B, NpuArch::DAV_2201},
                                  {"Ascend950", SocVersion::ASCEND950, NpuArch::DAV_3510},
                                  {"Ascend910_95", SocVersion::ASCEND950, NpuArch::DAV_3510},
                                  {"Ascend910", SocVersion::ASCEND910, NpuArch::DAV_1001},
                                  {"Ascend310P", SocVersion::ASCEND310P, NpuArch::DAV_2002},
                                  {"Ascend310B", SocVersion::ASCEND310B, NpuArch::DAV_3002}};
  const char* name = table.find("version", "Short_SoC_version");
  for (const Family& family : kFamilies) {
    if (strcasecmp(name, family.name) == 0) return family;
  }
  return {name, SocVersion::RESERVED_VERSION, NpuArch::DAV_RESV};
}

}  // namespace

namespace fe {

uint32_t PlatFormInfos::CoresOfType(const char* core_type) const {
  const bool vector = strcasecmp(core_type, "VectorCore") == 0 || std::strstr(core_type, "AIV") != nullptr;
  return core_count(*this, vector ? "vector_core_cnt" : "ai_core_cnt");
}

void PlatFormInfos::GetLocalMemSize(const LocalMemType& mem_type, uint64_t& size) const {
  size = mem_type == LocalMemType::RESERVED ? 0 : memory_size(*this, static_cast<CoreMemType>(mem_type));
}

void PlatFormInfos::GetLocalMemBw(const LocalMemType& mem_type, uint64_t& bw_size) const {
  const bool known = mem_type == LocalMemType::L2 || mem_type == LocalMemType::HBM;
  bw_size = known ? number("AICoreMemoryRates", mem_type == LocalMemType::L2 ? "l2_rate" : "ddr_rate") : 0;
}

}  // namespace fe

namespace platform_ascendc {

fe::PlatFormInfos* PlatformAscendC::GetPlatFormInfo() const {
  static auto* const current = new fe::PlatFormInfos;
  return platformInfo_ != nullptr ? platformInfo_ : current;
}

uint32_t PlatformAscendC::GetCoreNum() const { return GetPlatFormInfo()->GetCoreNum(); }

uint32_t PlatformAscendC::GetCoreNumAic() const { return core_count(*GetPlatFormInfo(), "cube_core_cnt"); }

uint32_t PlatformAscendC::GetCoreNumAiv() const { return core_count(*GetPlatFormInfo(), "vector_core_cnt"); }

uint32_t PlatformAscendC::CalcTschNumBlocks(uint32_t sliceNum, uint32_t aicCoreNum,
                                            uint32_t aivCoreNum) const {
  if (aicCoreNum == 0 || aicCoreNum > aivCoreNum) return sliceNum;
  return belay::ceil_div(sliceNum, aivCoreNum / aicCoreNum);
}

SocVersion PlatformAscendC::GetSocVersion() const { return family_of(*GetPlatFormInfo()).version; }

NpuArch PlatformAscendC::GetCurNpuArch() const {
  const fe::PlatFormInfos& table = *GetPlatFormInfo();
  return table.is_set("version", "NpuArch") ? static_cast<NpuArch>(table.number("version", "NpuArch"))
                                            : family_of(table).arch;
}

uint32_t PlatformAscendC::GetVecRegLen() const {
  constexpr uint32_t kRegisterBytes = 256;
  return GetCurNpuArch() == NpuArch::DAV_3510 ? kRegisterBytes : 0;
}

void PlatformAscendC::GetCoreMemSize(const CoreMemType& memType, uint64_t& size) const {
  size = memory_size(*GetPlatFormInfo(), memType);
  if (memType == CoreMemType::UB) size -= std::min<uint64_t>(size, reservedBytes_);
}

void PlatformAscendC::GetCoreMemBw(const CoreMemType& memType, uint64_t& bwSize) const {
  GetPlatFormInfo()->GetLocalMemBw(static_cast<fe::LocalMemType>(memType), bwSize);
}

PlatformAscendC* PlatformAscendCManager::GetInstance(const char* customSocVersion) {
  static PlatformAscendC* const instance = [&]() -> PlatformAscendC* {
    auto table = std::make_unique<fe::PlatFormInfos>();
    if (customSocVersion != nullptr && !table->use_chip(customSocVersion)) return nullptr;
    return new PlatformAscendC(table.release());
  }();
  return instance;
}

}  // namespace platform_ascendc
