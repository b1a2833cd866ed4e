#include "aclnn/aclnn_base.h"
#include "aclnn_util.h"

extern "C" {
ACLNN_API aclnnStatus aclnnShiftTwiceGetWorkspaceSize(const aclTensor* x, aclTensor* out, uint64_t* size,
                                                      aclOpExecutor** executor);
ACLNN_API aclnnStatus aclnnShiftTwice(void* workspace, uint64_t size, aclOpExecutor* executor,
                                      aclrtStream stream);
}
