#pragma once

#include "device/core.h"

namespace belay {

// Names a core after its Core has been given to another.
struct CoreLabel {
  uint32_t index;
  uint32_t number;  // As GetBlockIdx counts.
  const char* kind;

  explicit CoreLabel(const Core& core)
      : index(core.id().index), number(core.block_index()), kind(core.kind_name()) {}

  std::string name() const { return fmt::format("{} {}", kind, number); }
};

}  // namespace belay
