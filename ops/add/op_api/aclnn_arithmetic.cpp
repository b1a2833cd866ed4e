#include "aclnnop/aclnn_add.h"
#include "aclnnop/aclnn_cast.h"
#include "aclnnop/aclnn_div.h"
#include "aclnnop/aclnn_mul.h"
#include "aclnnop/aclnn_sub.h"
#include "belay/expression/aclnn_steps.h"

#define BELAY_SECOND_PHASE(Name)                                                                         \
  aclnnStatus aclnn##Name(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream) { \
    return belay::run_executor(__func__, workspace, size, executor, stream);                             \
  }

// A function and its in-place twin. The last argument declares the parameters that follow `other`.
#define BELAY_ARITHMETIC(Name, op, Other, alpha, ...)                                                      \
  aclnnStatus aclnn##Name##GetWorkspaceSize(const aclTensor* self,                                         \
                                            const Other* other __VA_OPT__(, ) __VA_ARGS__, aclTensor* out, \
                                            uint64_t* size, aclOpExecutor** executor) {                    \
    return belay::prepare_executor(__func__, size, executor, [&](aclOpExecutor& steps) {                   \
      add_arithmetic(steps, belay::Arithmetic::op, self, other, alpha, out);                               \
    });                                                                                                    \
  }                                                                                                        \
  aclnnStatus aclnnInplace##Name##GetWorkspaceSize(const aclTensor* self,                                  \
                                                   const Other* other __VA_OPT__(, ) __VA_ARGS__,          \
                                                   uint64_t* size, aclOpExecutor** executor) {             \
    return belay::prepare_executor(__func__, size, executor, [&](aclOpExecutor& steps) {                   \
      add_arithmetic(steps, belay::Arithmetic::op, self, other, alpha, self);                              \
    });                                                                                                    \
  }                                                                                                        \
  BELAY_SECOND_PHASE(Name)                                                                                 \
  BELAY_SECOND_PHASE(Inplace##Name)

BELAY_ARITHMETIC(Add, Add, aclTensor, alpha, const aclScalar* alpha)
BELAY_ARITHMETIC(Adds, Add, aclScalar, alpha, const aclScalar* alpha)
BELAY_ARITHMETIC(Sub, Sub, aclTensor, alpha, const aclScalar* alpha)
BELAY_ARITHMETIC(Subs, Sub, aclScalar, alpha, const aclScalar* alpha)
BELAY_ARITHMETIC(Mul, Mul, aclTensor, nullptr)
BELAY_ARITHMETIC(Muls, Mul, aclScalar, nullptr)
BELAY_ARITHMETIC(Div, Div, aclTensor, nullptr)
BELAY_ARITHMETIC(Divs, Div, aclScalar, nullptr)

aclnnStatus aclnnCastGetWorkspaceSize(const aclTensor* self, aclDataType dtype, aclTensor* out,
                                      uint64_t* size, aclOpExecutor** executor) {
  return belay::prepare_executor(__func__, size, executor, [&](aclOpExecutor& steps) {
    belay::add_cast(steps, self, static_cast<ge::DataType>(dtype), out);
  });
}

BELAY_SECOND_PHASE(Cast)
