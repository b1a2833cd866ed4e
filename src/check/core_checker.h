#pragma once

#include <memory>

#include "check/operand_rules.h"
#include "device/observer.h"

namespace belay {

class CoreRaces;

// An observer that applies every rule to one core. It reports through the device, like an instruction.
std::unique_ptr<CoreObserver> make_core_checker(Core& core, CoreRaces& races, HostMemory host_memory,
                                                bool is_traced);

}  // namespace belay
