#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace belay {

// The toolkit tree that this program or library lies in: ASCEND_HOME_PATH, without needing it set.
const std::filesystem::path& toolkit_root();

// A program of the LLVM installation that the toolkit uses, such as "ld.lld".
std::string llvm_tool(std::string_view name);

// The program or library that is mapped at an address, and the address as that file counts it.
struct ModuleAddress {
  std::filesystem::path file;
  uintptr_t offset;
};
std::optional<ModuleAddress> find_module(const void* address);

}  // namespace belay
