#include <cstdarg>
#include <cstdio>

#include "base/dlog_pub.h"
#include "belay/operator/log.h"

int32_t CheckLogLevel(int32_t /*moduleId*/, int32_t level) {
  return belay::is_logged(belay::log_level(level));
}

void DlogRecord(int32_t moduleId, int32_t level, const char* format, ...) {
  if (format == nullptr || CheckLogLevel(moduleId, level) == 0) return;
  va_list arguments;
  va_start(arguments, format);
  belay::log_arguments(belay::log_level(level), "host", format, arguments);
  va_end(arguments);
}

void DlogFlush() { std::fflush(stderr); }
