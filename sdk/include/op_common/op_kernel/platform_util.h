#pragma once

#include "kernel_operator.h"

namespace Ops {
namespace Base {

constexpr uint32_t GetUbBlockSize() { return belay::kBlockBytes; }
constexpr uint32_t GetVRegSize() { return belay::kRepeatBytes; }

}  // namespace Base
}  // namespace Ops
