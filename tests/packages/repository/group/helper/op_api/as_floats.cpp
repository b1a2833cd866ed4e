#include "as_floats.h"

#include "aclnn_kernels/cast.h"

const aclTensor* l0op::AsFloats(const aclTensor* x, aclOpExecutor* executor) {
  return Cast(Contiguous(x, executor), op::DataType::DT_FLOAT, executor);
}
