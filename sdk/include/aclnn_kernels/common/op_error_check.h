// Checks of an aclnn function's arguments. Each logs what is wrong, and then does its last argument.
#pragma once

#include "opdev/make_op_executor.h"

// `text` has a %s for each of the two values.
#define BELAY_CHECK_ARGUMENT(condition, otherwise, text, first, second)       \
  if (!(condition)) {                                                         \
    OP_LOGE(ACLNN_ERR_PARAM_INVALID, text, ::op::ToString(first).GetString(), \
            ::op::ToString(second).GetString());                              \
    otherwise;                                                                \
  }
#define BELAY_CHECK_RANK(tensor, comparison, rank, otherwise, words)                                         \
  BELAY_CHECK_ARGUMENT((tensor)->GetViewShape().GetDimNum() comparison static_cast<size_t>(rank), otherwise, \
                       #tensor " has the shape %s, and must have " words "%s axes",                          \
                       (tensor)->GetViewShape(), std::to_string(rank))

#define OP_CHECK_NULL(param, otherwise)                     \
  if ((param) == nullptr) {                                 \
    OP_LOGE(ACLNN_ERR_PARAM_NULLPTR, "%s is null", #param); \
    otherwise;                                              \
  }
#define OP_CHECK_COMM_INPUT(workspaceSize, executor)           \
  OP_CHECK_NULL(workspaceSize, return ACLNN_ERR_PARAM_NULLPTR) \
  OP_CHECK_NULL(executor, return ACLNN_ERR_PARAM_NULLPTR)

#define OP_CHECK_DTYPE_NOT_SUPPORT(tensor, list, otherwise)                       \
  BELAY_CHECK_ARGUMENT(::op::CheckType((tensor)->GetDataType(), list), otherwise, \
                       #tensor " is %s, and must be one of %s", (tensor)->GetDataType(), list)
#define OP_CHECK_DTYPE_NOT_MATCH(tensor, dtype, otherwise)                                              \
  BELAY_CHECK_ARGUMENT((tensor)->GetDataType() == (dtype), otherwise, #tensor " is %s, and must be %s", \
                       (tensor)->GetDataType(), dtype)
#define OP_CHECK_DTYPE_NOT_SAME(a, b, otherwise) OP_CHECK_DTYPE_NOT_MATCH(a, (b)->GetDataType(), otherwise)
#define OP_CHECK_RESULT_DTYPE_CAST_FAILED(from, to, otherwise) \
  BELAY_CHECK_ARGUMENT(::op::CanCast(from, to), otherwise, "a result of %s cannot be cast to %s", from, to)

#define OP_CHECK_BROADCAST_WITH_SHAPE(tensor, shape, otherwise)                               \
  BELAY_CHECK_ARGUMENT(::op::CheckBroadcastShape((tensor)->GetViewShape(), shape), otherwise, \
                       #tensor " has the shape %s, which does not broadcast with %s",         \
                       (tensor)->GetViewShape(), shape)
#define OP_CHECK_BROADCAST(a, b, otherwise) OP_CHECK_BROADCAST_WITH_SHAPE(a, (b)->GetViewShape(), otherwise)
#define OP_CHECK_BROADCAST_AND_INFER_SHAPE(a, b, result, otherwise) \
  OP_CHECK_BROADCAST(a, b, otherwise)                               \
  ::op::BroadcastInferShape((a)->GetViewShape(), (b)->GetViewShape(), result)

#define OP_CHECK_SHAPE_NOT_EQUAL_WITH_EXPECTED_SIZE(tensor, shape, otherwise) \
  BELAY_CHECK_ARGUMENT((tensor)->GetViewShape() == (shape), otherwise,        \
                       #tensor " has the shape %s, and must have %s", (tensor)->GetViewShape(), shape)
#define OP_CHECK_SHAPE_NOT_EQUAL(a, b, otherwise) \
  OP_CHECK_SHAPE_NOT_EQUAL_WITH_EXPECTED_SIZE(a, (b)->GetViewShape(), otherwise)
#define OP_CHECK_WRONG_DIMENSION(tensor, rank, otherwise) BELAY_CHECK_RANK(tensor, ==, rank, otherwise, "")
#define OP_CHECK_MAX_DIM(tensor, rank, otherwise) BELAY_CHECK_RANK(tensor, <=, rank, otherwise, "at most ")
#define OP_CHECK_MIN_DIM(tensor, rank, otherwise) BELAY_CHECK_RANK(tensor, >=, rank, otherwise, "at least ")

#define OP_CHECK_INFERSHAPE(failed, otherwise, ...) \
  OP_CHECK(!(failed), OP_LOGE(ACLNN_ERR_INNER, __VA_ARGS__), otherwise)
#define OP_CHECK_ADD_TO_LAUNCHER_LIST_AICORE(...) OP_CHECK_INFERSHAPE(__VA_ARGS__)
