#pragma once

// What the libraries in the process have registered, sorted by the package that each belongs to.

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "belay/operator/definition.h"
#include "belay/operator/tiling_record.h"

namespace belay {

// The folder of a vendor tree, or the path of a library or program that stands alone.
using PackageId = std::filesystem::path;

PackageId package_of_library(const std::filesystem::path& library);
// Of the library that `address` lies in.
PackageId package_at(const void* address);

// In the order in which they were loaded.
std::vector<PackageId> registered_packages();

std::vector<std::string> defined_types(const PackageId& package);

// The OpDef, merged with everything else that the package registers for its type.
std::optional<OperatorDefinition> registered_definition(const PackageId& package, std::string_view type);
std::optional<OperatorFunctions> registered_functions(const PackageId& package, std::string_view type);

using TilingRecords = std::map<std::string, TilingRecordFactory, std::less<>>;
TilingRecords registered_tiling_records(const PackageId& package);

std::vector<std::string_view> registered_kernel_bundles(const PackageId& package);

}  // namespace belay
