#pragma once

#include <string>

namespace belay {

// While it lives, the errors that this thread logs are kept here.
class LogCapture {
 public:
  // They are printed too only if there is a name to print them under.
  explicit LogCapture(const char* printed_as = nullptr);
  ~LogCapture();
  LogCapture(const LogCapture&) = delete;
  LogCapture& operator=(const LogCapture&) = delete;

  // Each error on an indented line of its own, ready to follow a message.
  std::string errors;
  const char* const printed_as;

 private:
  LogCapture* outer_;
};

}  // namespace belay
