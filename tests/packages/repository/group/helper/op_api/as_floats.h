#include "opdev/op_executor.h"

namespace l0op {
const aclTensor* AsFloats(const aclTensor* x, aclOpExecutor* executor);
}
