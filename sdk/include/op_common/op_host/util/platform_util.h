#pragma once

#include "exe_graph/runtime/tiling_context.h"
#include "exe_graph/runtime/tiling_parse_context.h"
#include "op_common/log/log.h"
#include "tiling/platform/platform_ascendc.h"

namespace Ops {
namespace Base {

template <class Context>
uint32_t GetAivCoreNum(const Context* context) {
  return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAiv();
}

template <class Context>
uint32_t GetAicCoreNum(const Context* context) {
  return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCoreNumAic();
}

template <class Context>
uint32_t GetWorkspaceSize(const Context* context) {
  return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetLibApiWorkSpaceSize();
}

template <class Context>
uint32_t GetUbSize(const Context* context) {
  uint64_t bytes = 0;
  platform_ascendc::PlatformAscendC(context->GetPlatformInfo())
      .GetCoreMemSize(platform_ascendc::CoreMemType::UB, bytes);
  return static_cast<uint32_t>(bytes);
}

// The same on every chip.
// clang-format off
template <class Context> uint32_t GetUbBlockSize(const Context*) { return 32; }
template <class Context> uint32_t GetVRegSize(const Context*) { return 256; }
template <class Context> uint32_t GetCacheLineSize(const Context*) { return 256; }
template <class Context> uint32_t GetSectorCacheLineSize(const Context*) { return 128; }
template <class Context> uint32_t GetNddmaDcacheSize(const Context*) { return 8192; }
template <class Context> uint32_t GetSimtMaxDCacheSize(const Context*) { return 128 * 1024; }
template <class Context> uint32_t GetSimtMaxThreadNum(const Context*) { return 2048; }
// clang-format on

}  // namespace Base
}  // namespace Ops
