#pragma once

// The first phases of aclnnAdd and its kin. Promotion, alpha and the cast to `out` are all part of one pass.

#include "belay/expression/arithmetic.h"
#include "belay/operator/aclnn_executor.h"

namespace belay {

// Only Add and Sub have an alpha.
void add_arithmetic(aclOpExecutor& steps, Arithmetic op, const aclTensor* self, const aclTensor* other,
                    const aclScalar* alpha, const aclTensor* out);
void add_arithmetic(aclOpExecutor& steps, Arithmetic op, const aclTensor* self, const aclScalar* other,
                    const aclScalar* alpha, const aclTensor* out);
void add_arithmetic(aclOpExecutor& steps, Arithmetic op, const aclScalar* self, const aclTensor* other,
                    const aclScalar* alpha, const aclTensor* out);

void add_cast(aclOpExecutor& steps, const aclTensor* self, ge::DataType dtype, const aclTensor* out);

}  // namespace belay
