#include "aclnnop/aclnn_add.h"

#include "../../elementwise/aclnn_functions.h"
#include "aclnnop/aclnn_add_v3.h"

BELAY_ACLNN_ARITHMETIC(Add, alpha, const aclScalar* alpha)
BELAY_ACLNN_TWINS(AddV3, Add, (const aclScalar* self, const aclTensor* other, const aclScalar* alpha), alpha,
                  other)
