#pragma once

#include "compiler/unit.h"

namespace belay {

// The options that put the language's own header, and the toolkit's and the system's that the unit is going
// to include anyway, in front of it: precompiled, so that a kernel compiles as fast as a plain program.
// `clang` is the command so far, without the user's macros and search paths.
Command prelude_options(const Unit& unit, const CompileOptions& options, const Command& clang);
// The same for the language's header alone, as text.
Command plain_prelude_options();

// The same for any headers. `clang` has all of the command that bears on them.
Command precompiled_options(const Command& clang, const Command& headers);

// The files that a Makefile rule written by `clang -MD` depends on.
std::vector<std::filesystem::path> read_dependencies(const std::filesystem::path& rule);

}  // namespace belay
