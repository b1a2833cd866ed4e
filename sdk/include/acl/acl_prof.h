// Annotations for the vendor's profiler. As on a card with no profiler attached, they record nothing.
#pragma once

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

struct aclprofEventAttributes;

uint64_t aclprofStr2Id(const char* message);
aclError aclprofRangePushEx(struct aclprofEventAttributes* attr);
aclError aclprofRangePop(void);

#ifdef __cplusplus
}
#endif
