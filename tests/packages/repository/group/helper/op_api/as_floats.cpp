#include "as_floats.h"

#include "aclnn_kernels/cast.h"

const aclTensor* l0op::AsFloats(const aclTensor* x, aclOpExecutor* executor) {
  return Cast(Contiguous(x, executor), op::DataType::DT_FLOAT, executor);
}

aclnnStatus Help(const aclTensor* x, aclOpExecutor* executor) {
  return ADD_TO_LAUNCHER_LIST_AICORE(Helper, OP_INPUT(x), OP_OUTPUT(x));
}
