#pragma once

#include <string>

#include "belay/instructions/debug.h"

namespace belay {

// As C's printf would write it. A conversion that is unknown or lacks its argument stays as it was written.
std::string to_text(const Message& message);

}  // namespace belay
