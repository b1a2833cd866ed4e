#include "aclnnop/aclnn_div.h"

#include "../../elementwise/aclnn_functions.h"

BELAY_ACLNN_ARITHMETIC(Div, nullptr)
