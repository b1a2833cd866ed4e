// What a kernel can ask about its core and its launch.
#pragma once

#include "basic_api/constants.h"

BELAY_API GM_ADDR GetSysWorkSpacePtr() { return belay::system_workspace("GetSysWorkSpacePtr"); }

namespace AscendC {

inline int64_t GetBlockIdx() { return belay::this_core.block_index; }
inline int64_t GetBlockNum() { return get_block_num(); }
inline int64_t GetSubBlockIdx() { return get_subblockid(); }
inline int64_t GetSubBlockNum() { return get_subblockdim(); }
inline int64_t GetTaskRatio() { return get_subblockdim(); }
inline int64_t GetTaskRation() { return GetTaskRatio(); }

constexpr int16_t GetDataBlockSizeInBytes() { return ONE_BLK_SIZE; }
// Printed in hexadecimal, it reads as __CCE_AICORE__.
inline void GetArchVersion(uint32_t& coreVersion) { coreVersion = __NPU_ARCH__ == 2201 ? 0x220 : 0x310; }
BELAY_API int64_t GetSystemCycle() { return belay::system_cycle("GetSystemCycle"); }
BELAY_API int64_t GetProgramCounter() {
  return reinterpret_cast<int64_t>(belay::Call("GetProgramCounter").site);
}

#if __NPU_ARCH__ == 3510
constexpr uint32_t GetVecLen() { return VECTOR_REG_WIDTH; }
constexpr uint32_t GetUBSizeInBytes() { return TOTAL_UB_SIZE; }
inline uint32_t GetRuntimeUBSize() { return TOTAL_UB_SIZE; }
BELAY_API void* GetSsbufBaseAddr() { return belay::shared_scalar_buffer("GetSsbufBaseAddr"); }
#endif

// Puts the masks, atomic modes and other registers back to their defaults.
BELAY_API void InitSocState() { belay::reset_registers("InitSocState"); }

using ::GetSysWorkSpacePtr;
// A launch that set the system workspace has already passed the kernel the part after it. Operators hand that
// part to both of these.
BELAY_API void SetSysWorkspace(GM_ADDR workspace) {
  GM_ADDR& system = belay::system_workspace("SetSysWorkspace");
  if (system == nullptr || workspace != system + RESERVED_WORKSPACE) system = workspace;
}
BELAY_API void SetSysWorkspaceForce(GM_ADDR workspace) { SetSysWorkspace(workspace); }
BELAY_API GM_ADDR GetUserWorkspace(GM_ADDR workspace) {
  GM_ADDR system = GetSysWorkSpacePtr();
  return (system ? system : workspace) + RESERVED_WORKSPACE;
}

enum class EngineType : int32_t { AIC = AscendC::AIC, AIV = AscendC::AIV };

template <EngineType engine, auto function, class... Args>
inline void Async(Args... args) {
  if constexpr (static_cast<int32_t>(engine) == g_coreType) function(args...);
}

}  // namespace AscendC
