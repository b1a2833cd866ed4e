#pragma once

#include <filesystem>
#include <string_view>

#include "support/process.h"
#include "support/toolkit_paths.h"

namespace belay {

// The start of a command that compiles or links for this machine.
Command clang_command();

// The option that picks the instructions of kernel code: this CPU's, unless BELAY_MARCH names others.
std::string march_option();

// Differs between machines or installations whose compiled code cannot be shared.
const std::string& compiler_identity();

}  // namespace belay
