#pragma once

#include <optional>

#include "belay/device/footprint.h"
#include "belay/instructions/control_register.h"
#include "device/core.h"

namespace belay {

constexpr LaneMask kAllLanes = {{~uint64_t{0}, ~uint64_t{0}, ~uint64_t{0}, ~uint64_t{0}}};

LaneMask leading_lanes(uint64_t count);

// The registers that the scalar unit sets for later vector instructions. Read them when issuing.
struct VectorRegisters {
  ControlRegister control;
  LaneMask mask = kAllLanes;  // In counter mode the first word is a number of elements.
  std::optional<uint64_t> dequant_scale;

  bool is_counting() const { return control.test(ControlRegister::kCounterMode); }
  void set_counting(bool counts) {
    control.set_field(ControlRegister::kCounterMode, ControlRegister::kCounterMode, counts);
  }
};

inline VectorRegisters& vector_registers(const Call& call) { return call.core->registers<VectorRegisters>(); }

}  // namespace belay
