#pragma once

#include "support/process.h"

namespace belay {

// Runs a command's main function, and prints what it throws.
template <class Main>
int exit_status_of(const char* program, const Main& main) {
  try {
    return main();
  } catch (const ToolFailure& failure) {
    fmt::print(stderr, "{}", failure.what());
  } catch (const std::exception& error) {
    fmt::print(stderr, "{}: error: {}\n", program, error.what());
  }
  return 1;
}

}  // namespace belay
