#pragma once

#include <span>

#include "operator/kernel_bundle.h"
#include "operator/packaging/source_folder.h"
#include "support/process.h"

namespace belay {

// Fills a vendor tree's op_api/: the aclnn functions, their headers, and the kernels' sources. A function is
// generated unless the folder has a hand-written one. `macros` are -D options.
void build_api_library(const SourceFolder& sources, const Command& macros,
                       std::span<const OperatorDefinition> definitions, const KernelRules& rules,
                       const std::filesystem::path& tree);

}  // namespace belay
