#pragma once

#include <c10/core/ScalarType.h>

#include "acl/acl_base.h"

namespace belay::npu {

// ACL_DT_UNDEFINED if the card has no such type.
aclDataType acl_type_of(c10::ScalarType type);
c10::ScalarType scalar_type_of(aclDataType type);

}  // namespace belay::npu
