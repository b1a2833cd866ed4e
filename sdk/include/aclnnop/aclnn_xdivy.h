#pragma once

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

// y = x1 == 0 ? 0 : x1 / x2, with broadcasting, for fp32, fp16 and bf16 of rank up to 8.
aclnnStatus aclnnXdivyGetWorkspaceSize(const aclTensor* x1, const aclTensor* x2, const aclTensor* y,
                                       uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnXdivy(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif
