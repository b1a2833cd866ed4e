#include "compiler/toolkit.h"

#include <fstream>

#include "support/error.h"
#include "support/settings.h"

namespace belay {
namespace {

namespace fs = std::filesystem;

std::string cpu_features() {
  std::ifstream cpus("/proc/cpuinfo");
  for (std::string line; std::getline(cpus, line);) {
    if (line.starts_with("flags") || line.starts_with("Features")) return line;
  }
  return "";
}

}  // namespace

Command clang_command() {
  // Kernels are linked with objects from the system's g++ and with the system's libraries, so they must be
  // built against the same C library. Only a machine that has none to build against uses clang's own.
  static const bool system_has_headers = fs::exists("/usr/include/c++") && fs::exists("/usr/include/stdio.h");
  if (!system_has_headers) return {llvm_tool("clang++")};
  return {llvm_tool("clang++"), "--no-default-config", "--sysroot=/", "--gcc-toolchain=/usr"};
}

std::string march_option() { return "-march=" + environment_variable("BELAY_MARCH").value_or("native"); }

const std::string& compiler_identity() {
  static const std::string identity = [] {
    const fs::path clang = fs::canonical(llvm_tool("clang++"));
    return fmt::format("{} {} {}", clang.string(), fs::last_write_time(clang).time_since_epoch().count(),
                       environment_variable("BELAY_MARCH").value_or(cpu_features()));
  }();
  return identity;
}

}  // namespace belay
