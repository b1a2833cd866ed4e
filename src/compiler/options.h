#pragma once

#include <filesystem>
#include <optional>

#include "belay/device/chip.h"
#include "support/process.h"

namespace belay {

// How Ascend C sources are compiled.
struct CompileOptions {
  std::optional<Arch> arch;
  bool simt = false;
  bool auto_sync = true;
  bool reserves_vf_stack = true;    // 6 KiB of the 950's UB.
  bool reserves_api_space = true;   // Another 2 KiB.
  bool separate = false;            // -dc: kernels may call device functions of other files.
  bool legacy = false;              // The conventions of ascendc_library.
  std::vector<std::string> macros;  // "-DNAME=VALUE" and "-UNAME", in order.
  std::vector<std::filesystem::path> include_folders;
  std::vector<std::filesystem::path> forced_includes;
  Command search;        // The options that gave the two lists above.
  Command dependencies;  // -MD and its kin.
  Command warnings;
  Command code;  // All the rest, which a precompiled header must share.
};

// One command line of bisheng.
struct Invocation {
  enum class Goal { Program, StaticLibrary, Object, Text };  // Text: -E, -S, -fsyntax-only and the like.
  enum class Language { AscendC, Aicpu, Host, Linker };
  struct Input {
    std::string text;  // A file, or an option whose place among the linker's files matters.
    Language language;
    std::string host_language;  // From -x, if it was given.
  };

  Goal goal = Goal::Program;
  Command text_options;  // Those that made the goal Text.
  std::vector<Input> inputs;
  std::optional<std::filesystem::path> output;
  CompileOptions compile;

  // For ascendc_library: add aclrtlaunch_NAME for each kernel, and write its header here.
  std::optional<std::filesystem::path> launcher_folder;
  // For ascendc_fatbin_library: make each kernel one that aclrtBinaryGetFunction finds.
  bool export_kernels = false;
};

// Throws an Error that names an option that makes no sense. Options that it does not know go to clang.
Invocation parse_invocation(const Command& arguments);

// The name in "-DNAME=VALUE".
inline std::string_view macro_name(std::string_view option) { return option.substr(2, option.find('=') - 2); }

bool defines(const Command& macros, std::string_view name);

// "--npu-arch=dav-2201"
std::string arch_option(Arch arch);

}  // namespace belay
