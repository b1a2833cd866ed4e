// The vendor's system log, which host code declares for itself and calls directly.

#include <cstdarg>
#include <cstdint>
#include <cstdio>

namespace {

constexpr int32_t kWarningLevel = 2;

}  // namespace

extern "C" void DlogRecord(int32_t /*moduleId*/, int32_t level, const char* format, ...) {
  if (level < kWarningLevel || format == nullptr) return;
  va_list arguments;
  va_start(arguments, format);
  std::vfprintf(stderr, format, arguments);
  va_end(arguments);
  std::fputc('\n', stderr);
}

extern "C" void DlogFlush() { std::fflush(stderr); }
