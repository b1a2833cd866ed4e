#pragma once

#include <filesystem>

#include "operator/packaging/source_folder.h"
#include "support/process.h"

namespace belay {

// The start of the command that compiles a folder's host code. `macros` are -D options.
Command host_compiler(const SourceFolder& sources, const Command& macros);

// Compiles the folder's host code, through the cache, and links it.
void build_host_library(const Command& compiler, const HostSources& sources,
                        const std::filesystem::path& library);

void link_library(Command inputs, const std::filesystem::path& library);

}  // namespace belay
