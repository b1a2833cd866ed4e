#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace belay {

struct BuildRequest {
  std::filesystem::path folder;
  std::optional<std::string> soc;
  std::optional<std::string> vendor;  // By default, that of CMakePresets.json or else the folder's name.
  std::optional<std::filesystem::path> install_root;
  std::vector<std::string> macros;  // NAME or NAME=VALUE, for the host and the kernels.
  std::vector<std::filesystem::path> include_folders;
  std::vector<std::string> kernel_options;  // Of bisheng.
};

struct BuiltPackage {
  std::filesystem::path tree;
  std::map<std::string, std::vector<std::string>> units_by_type;
  std::vector<std::string>
      called_folders;  // Of other operators, whose kernels its aclnn functions may launch.
};

// Builds a folder that has op_host/ and op_kernel/ without its CMake, and installs it.
BuiltPackage build_package(const BuildRequest& request);

}  // namespace belay
