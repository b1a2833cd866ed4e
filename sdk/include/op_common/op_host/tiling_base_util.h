#pragma once

#include "op_common/op_host/util/platform_util.h"

namespace Ops {
namespace Base {

template <class Context>
bool IsRegbaseSocVersion(const Context* context) {
  return platform_ascendc::PlatformAscendC(context->GetPlatformInfo()).GetCurNpuArch() == NpuArch::DAV_3510;
}

// A scalar's shape becomes [1].
const gert::Shape& EnsureNotScalar(const gert::Shape& inShape);

}  // namespace Base
}  // namespace Ops
