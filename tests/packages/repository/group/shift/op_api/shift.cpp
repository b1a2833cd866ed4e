#include "shift.h"

#include "opdev/aicpu/aicpu_task.h"

const aclTensor* l0op::Shift(const aclTensor* x, aclOpExecutor* executor) {
  aclTensor* y = executor->AllocTensor(x->GetDataType(), ge::FORMAT_NHWC, ge::FORMAT_NHWC);
  CHECK_RET(INFER_SHAPE(Shift, OP_INPUT(x), OP_OUTPUT(y)) == ACLNN_SUCCESS, nullptr);
  // As some operators do, it takes no notice of a refusal.
  if (x->Size() == 1) {
    ADD_TO_LAUNCHER_LIST_AICORE(Shift, OP_INPUT(x), OP_OUTPUT(y));
  } else {
    ADD_TO_LAUNCHER_LIST_AICPU(Shift, OP_ATTR_NAMES(), OP_INPUT(x), OP_OUTPUT(y));
  }
  return y;
}
