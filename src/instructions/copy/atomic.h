#pragma once

#include "belay/instructions/copy.h"
#include "device/issue.h"

namespace belay {

// How a core's stores to global memory meet what is already there.
struct AtomicMode {
  AtomicOperation operation = AtomicOperation::None;
  ElementType type = ElementType::F32;

  bool is_on() const { return operation != AtomicOperation::None; }
  Access access() const { return is_on() ? Access::Atomic : Access::Write; }
  // Safe against other cores' atomic stores. A plain copy if the mode is off.
  void store(std::byte* global, const std::byte* values, uint64_t bytes) const;
};

inline AtomicMode& atomic_mode(Core& core) { return core.registers<AtomicMode>(); }

}  // namespace belay
