// The few calls of the lower-level runtime that operator libraries use.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef int32_t rtError_t;
typedef void* rtStream_t;

static const int32_t RT_ERROR_NONE = 0;

rtError_t rtGetC2cCtrlAddr(uint64_t* addr, uint32_t* len);
rtError_t rtGetSocVersion(char* version, uint32_t maxLen);
rtError_t rtGetDevice(int32_t* deviceId);
rtError_t rtSetDevice(int32_t deviceId);
rtError_t rtStreamSynchronize(rtStream_t stream);
rtError_t rtDeviceSynchronize(void);

#ifdef __cplusplus
}
#endif
