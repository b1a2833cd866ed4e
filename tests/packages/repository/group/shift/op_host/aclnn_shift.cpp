#include "aclnn_kernels/common/op_error_check.h"
#include "aclnn_kernels/contiguous.h"
#include "group/helper/op_api/as_floats.h"
#include "op_api/aclnn_shift_twice.h"
#include "op_api/shift.h"

aclnnStatus aclnnShiftTwiceGetWorkspaceSize(const aclTensor* x, aclTensor* out, uint64_t* size,
                                            aclOpExecutor** executor) {
  L2_DFX_PHASE_1(aclnnShiftTwice, DFX_IN(x), DFX_OUT(out));
  OP_CHECK_SHAPE_NOT_EQUAL(x, out, return ACLNN_ERR_PARAM_INVALID);
  auto steps = CREATE_EXECUTOR();
  const aclTensor* twice = l0op::Shift(l0op::Shift(l0op::AsFloats(x, steps.get()), steps.get()), steps.get());
  CHECK_RET(l0op::ViewCopy(l0op::Cast(twice, out->GetDataType(), steps.get()), out, steps.get()),
            ACLNN_ERR_INNER_NULLPTR);
  *size = steps->GetWorkspaceSize();
  steps.ReleaseTo(executor);
  return ACLNN_SUCCESS;
}

aclnnStatus aclnnShiftTwice(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream) {
  L2_DFX_PHASE_2(aclnnShiftTwice);
  return CommonOpExecutorRun(workspace, size, executor, stream);
}
