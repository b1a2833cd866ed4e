// Defines the two phases of hand-written aclnn functions.
#pragma once

#include "belay/expression/aclnn_steps.h"

#define BELAY_LIST(...) __VA_ARGS__

// `parameters` are those before the workspace's size, in parentheses. The rest adds to `steps`.
#define BELAY_ACLNN(Name, parameters, ...)                                                                \
  aclnnStatus aclnn##Name##GetWorkspaceSize(BELAY_LIST parameters, uint64_t* size,                        \
                                            aclOpExecutor** executor) {                                   \
    return belay::prepare_executor(__func__, size, executor, [&](aclOpExecutor& steps) { __VA_ARGS__; }); \
  }                                                                                                       \
  aclnnStatus aclnn##Name(void* workspace, uint64_t size, aclOpExecutor* executor, aclrtStream stream) {  \
    return belay::run_executor(__func__, workspace, size, executor, stream);                              \
  }

// A function, and its twin that writes to `in_place`. `parameters` are those before `out`.
#define BELAY_ACLNN_TWINS(Name, op, parameters, alpha, in_place)                     \
  BELAY_ACLNN(Name, (BELAY_LIST parameters, aclTensor * out),                        \
              add_arithmetic(steps, belay::Arithmetic::op, self, other, alpha, out)) \
  BELAY_ACLNN(Inplace##Name, parameters,                                             \
              add_arithmetic(steps, belay::Arithmetic::op, self, other, alpha, in_place))

// The four functions of an operator, for `other` as a tensor and as a scalar. The rest declares `alpha`.
#define BELAY_ACLNN_ARITHMETIC(Name, alpha, ...)                                                            \
  BELAY_ACLNN_TWINS(Name, Name, (const aclTensor* self, const aclTensor* other __VA_OPT__(, ) __VA_ARGS__), \
                    alpha, self)                                                                            \
  BELAY_ACLNN_TWINS(Name##s, Name,                                                                          \
                    (const aclTensor* self, const aclScalar* other __VA_OPT__(, ) __VA_ARGS__), alpha, self)
