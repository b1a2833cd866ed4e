#pragma once

#include <string>
#include <vector>

#include "support/error.h"

namespace belay {

// A program, found through PATH, and its arguments. No shell is involved.
using Command = std::vector<std::string>;

inline void append(Command& command, const Command& more) {
  command.insert(command.end(), more.begin(), more.end());
}

struct Finished {
  int status;          // As a shell reports it: 128 plus the signal's number if it was killed.
  std::string output;  // Standard output and standard error together.
};

// Holds what a tool printed before it failed, ready to be shown as it is.
class ToolFailure : public Error {
 public:
  using Error::Error;
};

// These throw an Error if the program cannot be started.
int run_attached(const Command& command);
Finished run_captured(const Command& command);
// Returns the output, and throws it in a ToolFailure if the program fails.
std::string run_checked(const Command& command);

}  // namespace belay
