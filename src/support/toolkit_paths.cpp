#include "support/toolkit_paths.h"

#include <dlfcn.h>
#include <link.h>

#include "support/error.h"
#include "support/settings.h"

namespace belay {

namespace fs = std::filesystem;

std::optional<ModuleAddress> find_module(const void* address) {
  Dl_info info;
  link_map* module = nullptr;
  if (dladdr1(address, &info, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) == 0) return std::nullopt;
  std::error_code ignored;
  return ModuleAddress{
      fs::weakly_canonical(*module->l_name != '\0' ? module->l_name : "/proc/self/exe", ignored),
      reinterpret_cast<uintptr_t>(address) - module->l_addr};
}

const fs::path& toolkit_root() {
  // This code is in bin/bisheng or in lib64/libbelay.so.
  static const auto& root =
      *new fs::path(find_module(reinterpret_cast<void*>(&toolkit_root))->file.parent_path().parent_path());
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

}  // namespace belay
