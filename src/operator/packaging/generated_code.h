#pragma once

// The files that op_build makes from OpDefs.

#include <map>
#include <span>
#include <string>

#include "operator/registry.h"

namespace belay {

// Text by file name.
using GeneratedFiles = std::map<std::string, std::string>;

// aclnn_<name>.h and .cpp. `prefix` is "aclnn", unless a project wraps the functions in its own.
GeneratedFiles aclnn_files(const OperatorDefinition& definition, std::string_view prefix = "aclnn");

// op_proto.h and op_proto.cc, with a REG_OP for each operator.
GeneratedFiles prototype_files(std::span<const OperatorDefinition> definitions);

// aic-<unit>-ops-info.ini. Belay does not read it, but projects' scripts do.
GeneratedFiles info_files(std::span<const OperatorDefinition> definitions, const std::string& unit);

// Throws an Error if the package has no OpDef.
std::vector<OperatorDefinition> definitions_in(const PackageId& package);

// A file that has the text already is left alone, so that nothing is rebuilt.
void write_generated(const std::filesystem::path& folder, const GeneratedFiles& files);

}  // namespace belay
