#pragma once

// Finds and loads installed operator packages.

#include "operator/registry.h"

namespace belay {

// Raised whenever a package built before the change would not work after it: when the layout of anything in
// include/belay/operator, or of a kernel bundle, changes.
constexpr int kPackageFormat = 1;

// What version.info holds in a vendor tree that Belay built.
std::string version_info();

// The names in vendors/config.ini, first in priority first.
std::vector<std::string> vendor_priorities(const std::filesystem::path& vendors);
// Under ASCEND_OPP_PATH, or else in the toolkit.
std::filesystem::path vendors_folder();

// Inside a vendor tree.
std::filesystem::path tiling_library_path();

// These throw an Error that says why a package cannot be used.
PackageId load_library(const std::filesystem::path& library);
// A vendor tree, or a folder that holds only libcust_opapi.so or a graph's custom operators.
PackageId load_package(const std::filesystem::path& folder);

struct PackageSearch {
  std::vector<PackageId> order;
  std::string refusals;  // A line for each package that could not be loaded.
};
// Loads whatever is installed and not loaded yet.
PackageSearch search_packages();

}  // namespace belay
