#pragma once

#include "belay/numerics/numbers.h"

namespace Ops {
namespace Base {

using bfloat16 = belay::NarrowFloat<belay::ElementType::BF16>;

}  // namespace Base
}  // namespace Ops
