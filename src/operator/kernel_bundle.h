#pragma once

// A package carries its kernels as source, inside one of its libraries, and each variant is compiled when it
// is first needed. So building takes as long for 200 variants as for two.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "operator/registry.h"

namespace belay {

// Something that holds for one operator type and one family of chips. An empty `type` or `unit` means all.
struct KernelRule {
  std::string type;
  std::string unit;
  std::string value;
};

struct KernelRules {
  std::vector<std::string> units;  // Those built for. If empty, the ones that each OpDef names.
  // Absolute paths. A file given for all types serves the operator that it is named after.
  std::vector<KernelRule> files;
  std::vector<KernelRule> options;  // One option of bisheng each.
};

// C++ that registers the files, with all that they include, when its library is loaded.
std::string kernel_bundle_source(const KernelRules& rules);

// Where an operator's kernel lies in a bundle.
struct KernelSource {
  std::string_view bundle;
  std::filesystem::path file;
  std::vector<std::string> options;
};

// The chip families that the package was built for; empty if it leaves that to its OpDefs.
std::vector<std::string> bundled_units(const PackageId& package);

// `stem` is the name, less its extension, that the operator's file has unless a rule says otherwise.
std::optional<KernelSource> find_kernel_source(const PackageId& package, std::string_view type,
                                               std::string_view stem, std::string_view unit);

// Writes the bundle into the cache, unless it is there. Returns the source with paths that lead there.
KernelSource unpack(const KernelSource& source);

}  // namespace belay
