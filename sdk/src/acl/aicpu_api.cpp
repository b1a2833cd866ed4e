#include "aicpu_api.h"

#include "instructions/debug/format.h"

void belay::print_from_aicpu(const Message& message) {
  std::fputs(to_text(message).c_str(), stdout);
  std::fflush(stdout);
}
