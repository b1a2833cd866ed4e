#include "runtime/process.h"

#include <pthread.h>

#include "runtime/status.h"

namespace belay {
namespace {

// Written only in a new child, which has one thread.
bool forked = false;

}  // namespace

void claim_process() {
  [[maybe_unused]] static const int registered = pthread_atfork(nullptr, nullptr, [] { forked = true; });
  if (forked) {
    throw StatusError(Status::Unsupported,
                      "the device cannot be used after fork, because the parent process had already used it; "
                      "fork earlier, or start the child afresh (in Python, with the 'spawn' start method)");
  }
}

bool is_forked_child() { return forked; }

}  // namespace belay
