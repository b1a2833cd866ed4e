// Whatever names std::string is inline here, so hosts may use either string ABI.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "belay/runtime/platform_table.h"

namespace fe {

enum class LocalMemType { L0_A, L0_B, L0_C, L1, L2, UB, HBM, RESERVED };

// Describes the current chip until told otherwise, with or without Init.
class PlatFormInfos : public belay::PlatformTable {
 public:
  bool Init() { return true; }

  bool GetPlatformRes(const std::string& label, const std::string& key, std::string& val) const {
    const char* found = find(label.c_str(), key.c_str());
    if (found != nullptr) val = found;
    return found != nullptr;
  }
  bool GetPlatformRes(const std::string& label, std::map<std::string, std::string>& res) const {
    const Visitor add = [](void* map, const char* key, const char* value) {
      (*static_cast<std::map<std::string, std::string>*>(map))[key] = value;
    };
    return visit(label.c_str(), add, &res);
  }
  void SetPlatformRes(const std::string& label, const std::map<std::string, std::string>& res) {
    for (const auto& entry : res) set(label.c_str(), entry.first.c_str(), entry.second.c_str());
  }
  bool GetPlatformResWithLock(const std::string& label, const std::string& key, std::string& val) const {
    return GetPlatformRes(label, key, val);
  }
  bool GetPlatformResWithLock(const std::string& label, std::map<std::string, std::string>& res) const {
    return GetPlatformRes(label, res);
  }
  void SetPlatformResWithLock(const std::string& label, const std::map<std::string, std::string>& res) {
    SetPlatformRes(label, res);
  }

  uint32_t GetCoreNum() const { return core_num_ != 0 ? core_num_ : CoresOfType("VectorCore"); }
  uint32_t GetCoreNumWithLock() const { return GetCoreNum(); }
  uint32_t GetCoreNumByType(const std::string& core_type) const { return CoresOfType(core_type.c_str()); }
  void SetCoreNum(const uint32_t& core_num) { core_num_ = core_num; }
  void SetCoreNumByCoreType(const std::string& core_type) { core_num_ = GetCoreNumByType(core_type); }

  void GetLocalMemSize(const LocalMemType& mem_type, uint64_t& size) const;
  void GetLocalMemBw(const LocalMemType& mem_type, uint64_t& bw_size) const;

 private:
  uint32_t CoresOfType(const char* core_type) const;

  uint32_t core_num_ = 0;
};

}  // namespace fe
