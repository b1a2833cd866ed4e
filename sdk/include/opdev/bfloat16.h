#pragma once

#include "op_common/op_host/util/bfloat16.h"

namespace op {
using Ops::Base::bfloat16;
}
