#pragma once

#include <string>

namespace belay {

// While it lives, the errors that this thread logs are kept here instead of being printed.
class LogCapture {
 public:
  LogCapture();
  ~LogCapture();
  LogCapture(const LogCapture&) = delete;
  LogCapture& operator=(const LogCapture&) = delete;

  // Each error on an indented line of its own, ready to follow a message.
  std::string errors;

 private:
  LogCapture* outer_;
};

}  // namespace belay
