#pragma once

#include "aclnn/aclnn_base.h"

#ifdef __cplusplus
extern "C" {
#endif

// A 3-D convolution of one group. x and y are stored as NDC1HWC0 and filter as FRACTAL_Z_3D, all in fp16 or
// all in bf16. The bias is fp16 or fp32 respectively, or null. Each list is ordered D, H, W.
aclnnStatus aclnnConv3dGetWorkspaceSize(const aclTensor* x, const aclTensor* filter, const aclTensor* bias,
                                        const aclIntArray* strides, const aclIntArray* pads,
                                        const aclIntArray* dilations, const aclTensor* y,
                                        uint64_t* workspaceSize, aclOpExecutor** executor);
aclnnStatus aclnnConv3d(void* workspace, uint64_t workspaceSize, aclOpExecutor* executor, aclrtStream stream);

#ifdef __cplusplus
}
#endif
