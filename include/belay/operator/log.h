#pragma once

#include <cstdarg>
#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <type_traits>

namespace belay {

enum class LogLevel : uint8_t { Debug, Info, Warning, Error };

// From the vendor's number for it. Events, which come after errors there, count as information.
constexpr LogLevel log_level(int32_t number) {
  return 0 <= number && number <= 3 ? static_cast<LogLevel>(number) : LogLevel::Info;
}

// Borrows the text of whatever operators' code passes to a logging macro: characters, a string of either ABI,
// a number, or a context, which stands for its node's name.
class LogText {
 public:
  LogText(const char* text) : text_(text ? text : "null") {}
  template <class String, class = decltype(static_cast<const String*>(nullptr)->c_str())>
  LogText(const String& text) : text_(text.c_str()) {}
  template <class Context, class = decltype(static_cast<const Context*>(nullptr)->GetNodeName())>
  LogText(const Context* context) : text_(context ? context->GetNodeName() : "null") {}
  template <class Number, typename std::enable_if<std::is_integral<Number>::value, int>::type = 0>
  LogText(Number number) {
    std::snprintf(digits_, sizeof digits_, "%lld", static_cast<long long>(number));
  }

  const char* text() const { return text_ ? text_ : digits_; }

 private:
  const char* text_ = nullptr;
  char digits_[24];
};

// Errors always; the rest as ASCEND_GLOBAL_LOG_LEVEL asks.
bool is_logged(LogLevel level);

// Takes printf's format. While Belay is calling an operator's function, errors are kept for the message that
// reports its failure. Otherwise they are printed.
void log_message(LogLevel level, LogText source, const char* format, ...);
void log_arguments(LogLevel level, LogText source, const char* format, va_list arguments);
// Some callers leave out the source.
inline void log_message(LogLevel level, LogText text) { log_message(level, "operator", "%s", text.text()); }

// Logs an error, with each "{}" of `pattern` replaced by the next value.
void log_invalid(LogText source, const char* pattern, std::initializer_list<LogText> values);

}  // namespace belay

#define BELAY_LOG_AT(level, ...)                                             \
  do {                                                                       \
    if (::belay::is_logged(level)) ::belay::log_message(level, __VA_ARGS__); \
  } while (false)
#define BELAY_LOG(level, ...) BELAY_LOG_AT(::belay::LogLevel::level, __VA_ARGS__)
