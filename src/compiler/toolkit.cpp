#include "compiler/toolkit.h"

#include <dlfcn.h>
#include <link.h>

#include <fstream>

#include "support/error.h"
#include "support/settings.h"

namespace belay {
namespace {

namespace fs = std::filesystem;

// The file that holds this code: bin/bisheng or lib64/libbelay.so.
fs::path own_file() {
  Dl_info info;
  link_map* module = nullptr;
  dladdr1(reinterpret_cast<void*>(&own_file), &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP);
  return fs::canonical(module != nullptr && *module->l_name != '\0' ? module->l_name : "/proc/self/exe");
}

std::string cpu_features() {
  std::ifstream cpus("/proc/cpuinfo");
  for (std::string line; std::getline(cpus, line);) {
    if (line.starts_with("flags") || line.starts_with("Features")) return line;
  }
  return "";
}

}  // namespace

const fs::path& toolkit_root() {
  static const fs::path root = own_file().parent_path().parent_path();
  return root;
}

std::string llvm_tool(std::string_view name) {
  const fs::path folder = environment_variable("BELAY_LLVM").value_or(toolkit_root() / "llvm");
  const fs::path tool = folder / "bin" / name;
  if (!fs::exists(tool)) {
    throw Error("'{}' is missing. Set BELAY_LLVM to a folder whose bin/ holds clang 22, lld and LLVM's tools",
                tool.string());
  }
  return fs::canonical(folder) / "bin" / name;
}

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
