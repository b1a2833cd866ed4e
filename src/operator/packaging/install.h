#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "operator/registry.h"

namespace belay {

// Returns `name`. Throws an Error unless it can name a folder and stand in vendors/config.ini.
std::string checked_vendor_name(std::string name);

// Compiles one variant of each operator's kernel for each architecture, and throws the first failure.
void check_package(const PackageId& package);

// Writes a script that holds the vendor tree, and installs it when it is run.
void write_installer(const std::filesystem::path& tree, const std::filesystem::path& installer);

// Copies a vendor tree, under its folder's name, into the toolkit's vendors folder or the one below `root`,
// and returns where it went. However this ends, the old package or the new one is there, whole.
std::filesystem::path install_package(const std::filesystem::path& tree,
                                      const std::optional<std::filesystem::path>& root);

}  // namespace belay
