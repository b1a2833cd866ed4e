#include "aclnnop/aclnn_cast.h"

#include "../../elementwise/aclnn_functions.h"

BELAY_ACLNN(Cast, (const aclTensor* self, aclDataType dtype, aclTensor* out),
            belay::add_cast(steps, self, static_cast<ge::DataType>(dtype), out))
