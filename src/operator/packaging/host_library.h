#pragma once

#include <filesystem>

#include "operator/packaging/source_folder.h"
#include "support/process.h"

namespace belay {

enum class HostCode : uint8_t { Tiling, Aclnn };

// The starts of the commands that compile a folder's host code.
struct HostCompiler {
  // `macros` are -D options.
  HostCompiler(const SourceFolder& sources, const Command& macros, HostCode code);

  Command clang;
  // Host code is written for g++, which lets more pass, and is given no headers unasked. It is slower, and
  // the machine may not have it.
  Command gcc;
};

struct Compiled {
  Command objects;
  std::map<std::filesystem::path, std::string> errors;  // Of the sources that gave no object.
};

// Through the cache.
Compiled compile_all(const HostCompiler& compiler, const std::vector<std::filesystem::path>& sources);

// Has the linker take only those that are called for.
Command as_archive(Command objects);

// Says that the package is built without `part`, and quotes the first of a tool's errors.
void warn_of_omission(std::string_view part, std::string_view messages);
void warn_of_omissions(const Compiled& compiled);

// Compiles the folder's definitions, inference and tiling, and links them.
void build_host_library(const HostCompiler& compiler, const HostSources& sources,
                        const std::filesystem::path& library);

void link_library(Command inputs, const std::filesystem::path& library);

}  // namespace belay
