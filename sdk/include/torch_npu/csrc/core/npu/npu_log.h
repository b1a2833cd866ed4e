#pragma once

#include "acl/acl_base.h"

// Extensions warn of things that are normal, such as an optional symbol that is absent. Only errors are
// shown.
#define ASCEND_LOGD(format, ...) ACL_APP_LOG(ACL_DEBUG, format, ##__VA_ARGS__)
#define ASCEND_LOGI(format, ...) ACL_APP_LOG(ACL_INFO, format, ##__VA_ARGS__)
#define ASCEND_LOGW(format, ...) ACL_APP_LOG(ACL_INFO, format, ##__VA_ARGS__)
#define ASCEND_LOGE(format, ...) ACL_APP_LOG(ACL_ERROR, format, ##__VA_ARGS__)
