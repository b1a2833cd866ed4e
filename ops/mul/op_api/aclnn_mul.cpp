#include "aclnnop/aclnn_mul.h"

#include "../../elementwise/aclnn_functions.h"

BELAY_ACLNN_ARITHMETIC(Mul, nullptr)
