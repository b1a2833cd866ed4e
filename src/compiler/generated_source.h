// The text that is put around a user's source to launch or export its kernels.
#pragma once

#include <filesystem>

#include "compiler/rewrite.h"

namespace belay {

// A file in the cache that holds `text`.
std::filesystem::path generated_source(const std::string& text);

std::string include_line(const std::filesystem::path& file);

// Defines a function, exported_symbol(name), that fills in a belay::ExportedKernel for `function`.
std::string export_lines(std::string_view name, std::string_view function);
std::string exported_symbol(std::string_view name);

// aclrtlaunch_NAME, as the legacy build provides it.
std::string launcher_definition(const KernelDefinition& kernel);
void write_launcher_header(const KernelDefinition& kernel, const std::filesystem::path& folder);

}  // namespace belay
