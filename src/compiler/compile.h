#pragma once

#include "compiler/unit.h"

namespace belay {

// These return what the tools printed, such as warnings, and throw it in an Error if they fail.

// Compiles the unit for each kind of core that it needs, into one object.
std::string compile_object(const Unit& unit, const CompileOptions& options,
                           const std::filesystem::path& object);

// Checks the unit for each kind of core, and generates no code.
std::string check_syntax(const Unit& unit, const CompileOptions& options);

// Links objects, libraries and linker options with Belay's library.
std::string link(const Command& inputs, const CompileOptions& options, const std::filesystem::path& output);

// The command that runs clang on the unit as the host sees it, less the option that says what to produce.
// It needs `scratch` for as long as it runs.
Command unit_command(const Unit& unit, const CompileOptions& options, const std::filesystem::path& scratch);

// The source as a vector core sees it, with `__global__` left in place. The text is kept in the cache.
std::string preprocess(const std::filesystem::path& source, const CompileOptions& options);

// The kernels that the source defines once it is preprocessed, so those that macros make too.
std::vector<KernelDefinition> list_kernels(const std::filesystem::path& source,
                                           const CompileOptions& options);

// The start of the command for sources without kernels.
Command host_command(const CompileOptions& options);

// Compiles and links the unit into the cache, unless it is there already. Returns the file and any warnings.
struct CachedBuild {
  std::filesystem::path file;
  std::string warnings;
};
CachedBuild build_cached(const Unit& unit, CompileOptions options, const Command& link_options);

}  // namespace belay
