#pragma once

namespace belay {

// Runs the lambda at `closure`. Each core or SIMT thread gets its own copy of the arguments, and may change
// it.
template <class Body>
void run_copy(const void* closure) {
  alignas(Body) unsigned char copy[sizeof(Body)];
  __builtin_memcpy(copy, closure, sizeof(Body));
  (*reinterpret_cast<Body*>(copy))();
}

}  // namespace belay
