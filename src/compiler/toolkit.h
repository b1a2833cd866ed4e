#pragma once

#include <filesystem>
#include <string_view>

#include "support/process.h"

namespace belay {

// The toolkit tree that this program or library lies in: ASCEND_HOME_PATH, without needing it set.
const std::filesystem::path& toolkit_root();

// A program of the LLVM installation that the toolkit uses, such as "ld.lld".
std::string llvm_tool(std::string_view name);

// The start of a command that compiles or links for this machine.
Command clang_command();

// The option that picks the instructions of kernel code: this CPU's, unless BELAY_MARCH names others.
std::string march_option();

// Differs between machines or installations whose compiled code cannot be shared.
const std::string& compiler_identity();

}  // namespace belay
