// The vendor's system log. Its messages go where those of OP_LOGE and its kin do.
#pragma once

#include "base/log_levels.h"

// The modules that operators and programs log as.
enum { APP = 33, TBE = 57, OP = 63, ASCENDCKERNEL = 69 };
enum { DLOG_TYPE_DEBUG, DLOG_TYPE_RUN };

extern "C" void DlogFlush();

#define AlogCheckDebugLevel(moduleId, level) CheckLogLevel(moduleId, level)
#define AlogRecord(moduleId, logType, level, ...) DlogRecord(moduleId, level, __VA_ARGS__)
#define Dlog(moduleId, level, ...) DlogRecord(moduleId, level, __VA_ARGS__)
#define DlogSub(moduleId, submodule, level, ...) DlogRecord(moduleId, level, __VA_ARGS__)
#define dlog_debug(moduleId, ...) DlogRecord(moduleId, DLOG_DEBUG, __VA_ARGS__)
#define dlog_info(moduleId, ...) DlogRecord(moduleId, DLOG_INFO, __VA_ARGS__)
#define dlog_warn(moduleId, ...) DlogRecord(moduleId, DLOG_WARN, __VA_ARGS__)
#define dlog_error(moduleId, ...) DlogRecord(moduleId, DLOG_ERROR, __VA_ARGS__)
#define dlog_event(moduleId, ...) DlogRecord(moduleId, DLOG_EVENT, __VA_ARGS__)
