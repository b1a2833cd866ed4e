#pragma once

#include "device/observer.h"

namespace belay {

// An observer under which a kernel's segmentation fault, or the like, is a Trap fault that ends the launch
// and not the process. Signals from other code go to the handlers that were there before.
LaunchObserver& crash_catcher();

}  // namespace belay
