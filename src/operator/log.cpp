#include "belay/operator/log.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "operator/log_capture.h"

namespace belay {
namespace {

thread_local LogCapture* capture = nullptr;

LogLevel lowest_level() {
  const char* text = std::getenv("ASCEND_GLOBAL_LOG_LEVEL");
  const bool is_level = text != nullptr && *text >= '0' && *text <= '3';
  return is_level ? static_cast<LogLevel>(*text - '0') : LogLevel::Error;
}

}  // namespace

LogCapture::LogCapture(const char* printed_as)
    : printed_as(printed_as), outer_(std::exchange(capture, this)) {}

LogCapture::~LogCapture() { capture = outer_; }

bool is_logged(LogLevel level) {
  static const LogLevel lowest = lowest_level();
  return level >= lowest;
}

void log_message(LogLevel level, LogText source, const char* format, ...) {
  va_list arguments;
  va_start(arguments, format);
  log_arguments(level, source, format, arguments);
  va_end(arguments);
}

void log_arguments(LogLevel level, LogText source, const char* format, va_list arguments) {
  char text[8192];
  std::vsnprintf(text, sizeof text, format, arguments);
  if (level == LogLevel::Error && capture != nullptr) {
    capture->errors.append("\n  ").append(text);
    if (capture->printed_as) std::fprintf(stderr, "belay: %s: %s\n", capture->printed_as, text);
    return;
  }
  constexpr const char* kLevels[] = {"debug", "info", "warning", "error"};
  std::fprintf(stderr, "%s: %s: %s\n", source.text(), kLevels[static_cast<int>(level)], text);
}

void log_invalid(LogText source, const char* pattern, std::initializer_list<LogText> values) {
  std::string text = pattern;
  size_t at = 0;
  for (const LogText& value : values) {
    at = text.find("{}", at);
    if (at == std::string::npos) break;
    const std::string_view piece = value.text();
    text.replace(at, 2, piece);
    at += piece.size();
  }
  log_message(LogLevel::Error, source, "%s", text.c_str());
}

}  // namespace belay
