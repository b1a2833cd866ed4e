// The vendor's profiler. Launches between aclprofStart and aclprofStop go into Belay's trace, whichever
// devices and metrics are asked for. Annotations record nothing.
#pragma once

#include "acl/acl_base.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ACL_PROF_ACL_API 0x1ULL
#define ACL_PROF_TASK_TIME 0x2ULL
#define ACL_PROF_AICORE_METRICS 0x4ULL
#define ACL_PROF_AICPU 0x8ULL
#define ACL_PROF_L2CACHE 0x10ULL
#define ACL_PROF_HCCL_TRACE 0x20ULL
#define ACL_PROF_TRAINING_TRACE 0x40ULL
#define ACL_PROF_MSPROFTX 0x80ULL
#define ACL_PROF_RUNTIME_API 0x100ULL

typedef enum {
  ACL_AICORE_ARITHMETIC_UTILIZATION,
  ACL_AICORE_PIPE_UTILIZATION,
  ACL_AICORE_MEMORY_BANDWIDTH,
  ACL_AICORE_L0B_AND_WIDTH,
  ACL_AICORE_RESOURCE_CONFLICT_RATIO,
  ACL_AICORE_MEMORY_UB,
  ACL_AICORE_L2_CACHE,
  ACL_AICORE_PIPE_EXECUTE_UTILIZATION,
  ACL_AICORE_MEMORY_ACCESS,
  ACL_AICORE_NONE = 0xFF
} aclprofAicoreMetrics;

typedef enum { ACL_PROF_STORAGE_LIMIT = 1, ACL_PROF_SYS_HARDWARE_MEM_FREQ = 3 } aclprofConfigType;

typedef struct aclprofAicoreEvents aclprofAicoreEvents;
typedef struct aclprofConfig aclprofConfig;

aclError aclprofInit(const char* profilerResultPath, size_t length);
aclError aclprofFinalize(void);
aclprofConfig* aclprofCreateConfig(uint32_t* deviceIdList, uint32_t deviceNums,
                                   aclprofAicoreMetrics aicoreMetrics,
                                   const aclprofAicoreEvents* aicoreEvents, uint64_t dataTypeConfig);
aclError aclprofDestroyConfig(const aclprofConfig* profilerConfig);
// These settings are about the card's counters, and have no effect.
aclError aclprofSetConfig(aclprofConfigType configType, const char* config, size_t configLength);
aclError aclprofStart(const aclprofConfig* profilerConfig);
aclError aclprofStop(const aclprofConfig* profilerConfig);

struct aclprofEventAttributes;

uint64_t aclprofStr2Id(const char* message);
aclError aclprofRangePushEx(struct aclprofEventAttributes* attr);
aclError aclprofRangePop(void);

#ifdef __cplusplus
}
#endif
