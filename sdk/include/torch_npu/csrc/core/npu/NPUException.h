#pragma once

#include <c10/util/Exception.h>

#include "acl/acl.h"
#include "torch_npu/csrc/core/npu/npu_log.h"

#define NPU_CHECK_ERROR(call, ...)                                                      \
  do {                                                                                  \
    const aclError npu_status = (call);                                                 \
    const char* npu_cause = npu_status != ACL_SUCCESS ? aclGetRecentErrMsg() : nullptr; \
    TORCH_CHECK(npu_status == ACL_SUCCESS, #call " failed with ", npu_status, ": ",     \
                npu_cause ? npu_cause : "");                                            \
  } while (false)

// The vendor appends a numbered code to messages. Here they speak for themselves.
#define PTA_ERROR(code) ""
#define OPS_ERROR(code) ""
