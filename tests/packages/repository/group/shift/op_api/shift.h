#include "opdev/op_executor.h"

namespace l0op {
const aclTensor* Shift(const aclTensor* x, aclOpExecutor* executor);
}
