#pragma once

#include <filesystem>
#include <string>

namespace belay {

// Writes a new package from the toolkit's template of that kind, and returns its operator's type. The
// folder's name, as in scaled_add or ScaledAdd, names the operator. Throws an Error if the folder has files.
std::string write_new_package(const std::filesystem::path& folder, const std::string& kind);

}  // namespace belay
