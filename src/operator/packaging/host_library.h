#pragma once

#include <filesystem>

#include "operator/packaging/source_folder.h"
#include "support/process.h"

namespace belay {

// The starts of the commands that compile a folder's host code.
struct HostCompiler {
  // `macros` are -D options.
  HostCompiler(const SourceFolder& sources, const Command& macros);

  Command clang;
  // Host code is written for g++, which lets more pass, and is given no headers unasked. It is slower, and
  // the machine may not have it.
  Command gcc;
};

// Compiles the folder's host code, through the cache, and links it.
void build_host_library(const HostCompiler& compiler, const HostSources& sources,
                        const std::filesystem::path& library);

void link_library(Command inputs, const std::filesystem::path& library);

}  // namespace belay
