#pragma once

#include <cinttypes>
#include <string>

#include "aclnn/aclnn_base.h"
#include "belay/operator/log.h"

// These differ from those of op_common/log/log.h: OP_LOGE takes a status first, and the rest only a message.
#undef OP_LOGD
#undef OP_LOGI
#undef OP_LOGW
#undef OP_LOGE
#define OP_LOGD(...) BELAY_LOG(Debug, "aclnn", __VA_ARGS__)
#define OP_LOGI(...) BELAY_LOG(Info, "aclnn", __VA_ARGS__)
#define OP_LOGW(...) BELAY_LOG(Warning, "aclnn", __VA_ARGS__)
#define OP_LOGE(...) BELAY_LOG(Error, __VA_ARGS__)

#define OP_CHECK(condition, log, return_expr) \
  do {                                        \
    if (!(condition)) {                       \
      log;                                    \
      return_expr;                            \
    }                                         \
  } while (false)

#define CHECK_RET(condition, result) \
  OP_CHECK(condition, OP_LOGW("%s does not hold", #condition), return result)
#define CHECK_COND(condition, status, ...) OP_CHECK(condition, OP_LOGE(status, __VA_ARGS__), return status)
