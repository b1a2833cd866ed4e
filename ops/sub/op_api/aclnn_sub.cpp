#include "aclnnop/aclnn_sub.h"

#include "../../elementwise/aclnn_functions.h"

BELAY_ACLNN_ARITHMETIC(Sub, alpha, const aclScalar* alpha)
