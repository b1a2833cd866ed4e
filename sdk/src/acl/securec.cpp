#include "securec.h"

#include <algorithm>
#include <cerrno>

namespace {

// Added to a code to say that the destination was cleared.
constexpr errno_t kCleared = 128;

errno_t check_destination(const void* dest, size_t capacity) {
  if (capacity == 0 || capacity > SECUREC_MEM_MAX_LEN) return ERANGE;
  return dest == nullptr ? EINVAL : EOK;
}

errno_t clear(void* dest, size_t bytes, errno_t code) {
  memset(dest, 0, bytes);
  return code + kCleared;
}

// Puts at most `count` characters of `src` at `dest + start`.
errno_t place_string(char* dest, size_t capacity, size_t start, const char* src, size_t count) {
  if (src == nullptr) return clear(dest, 1, EINVAL);
  const size_t length = strnlen(src, std::min(count, capacity));
  if (start + length >= capacity) return clear(dest, 1, ERANGE);
  memmove(dest + start, src, length);
  dest[start + length] = '\0';
  return EOK;
}

}  // namespace

errno_t memset_s(void* dest, size_t destMax, int c, size_t count) {
  if (const errno_t code = check_destination(dest, destMax)) return code;
  memset(dest, c, std::min(count, destMax));
  return count <= destMax ? EOK : ERANGE + kCleared;
}

errno_t memmove_s(void* dest, size_t destMax, const void* src, size_t count) {
  if (const errno_t code = check_destination(dest, destMax)) return code;
  if (src == nullptr) return clear(dest, destMax, EINVAL);
  if (count > destMax) return clear(dest, destMax, ERANGE);
  memmove(dest, src, count);
  return EOK;
}

errno_t memcpy_s(void* dest, size_t destMax, const void* src, size_t count) {
  return memmove_s(dest, destMax, src, count);
}

errno_t strncpy_s(char* dest, size_t destMax, const char* src, size_t count) {
  if (const errno_t code = check_destination(dest, destMax)) return code;
  return place_string(dest, destMax, 0, src, count);
}

errno_t strcpy_s(char* dest, size_t destMax, const char* src) {
  return strncpy_s(dest, destMax, src, destMax);
}

errno_t strncat_s(char* dest, size_t destMax, const char* src, size_t count) {
  if (const errno_t code = check_destination(dest, destMax)) return code;
  return place_string(dest, destMax, strnlen(dest, destMax), src, count);
}

errno_t strcat_s(char* dest, size_t destMax, const char* src) {
  return strncat_s(dest, destMax, src, destMax);
}

int vsnprintf_s(char* dest, size_t destMax, size_t count, const char* format, va_list arguments) {
  if (check_destination(dest, destMax) != EOK || format == nullptr) return -1;
  const size_t room = std::min(count, destMax - 1);
  const int length = vsnprintf(dest, room + 1, format, arguments);
  return length >= 0 && static_cast<size_t>(length) <= room ? length : -1;
}

int vsprintf_s(char* dest, size_t destMax, const char* format, va_list arguments) {
  const int length = vsnprintf_s(dest, destMax, destMax, format, arguments);
  if (length < 0 && check_destination(dest, destMax) == EOK) dest[0] = '\0';
  return length;
}

int snprintf_s(char* dest, size_t destMax, size_t count, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vsnprintf_s(dest, destMax, count, format, arguments);
  va_end(arguments);
  return length;
}

int sprintf_s(char* dest, size_t destMax, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int length = vsprintf_s(dest, destMax, format, arguments);
  va_end(arguments);
  return length;
}
