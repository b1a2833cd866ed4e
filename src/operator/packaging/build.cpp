#include "operator/packaging/build.h"

#include <nlohmann/json.hpp>

#include "operator/packages.h"
#include "operator/packaging/api_library.h"
#include "operator/packaging/generated_code.h"
#include "operator/packaging/host_library.h"
#include "operator/packaging/install.h"
#include "operator/packaging/source_folder.h"
#include "operator/target.h"
#include "support/files.h"
#include "support/settings.h"

namespace belay {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

std::string vendor_of(const BuildRequest& request, const fs::path& root) {
  if (request.vendor) return *request.vendor;
  if (!fs::exists(root / "CMakePresets.json")) return root.filename();
  const auto presets =
      nlohmann::json::parse(read_file(root / "CMakePresets.json"), nullptr, /*allow_exceptions=*/false);
  const nlohmann::json::json_pointer name("/configurePresets/0/cacheVariables/vendor_name/value");
  return presets.contains(name) && presets[name].is_string() ? presets[name].get<std::string>()
                                                             : root.filename().string();
}

Command prefixed(std::string_view option, const auto& values) {
  Command options;
  for (const auto& value : values) options.push_back(std::string(option) + std::string(value));
  return options;
}

// Which file holds each operator's kernel for each family of chips, and how to compile them.
KernelRules kernel_rules(const BuildRequest& request, const SourceFolder& sources,
                         std::span<const OperatorDefinition> definitions) {
  KernelRules rules;
  if (const Chip* chip = sources.only_chip()) rules.units = {chip->family};
  Paths files;
  for (const OperatorDefinition& definition : definitions) {
    const OperatorType type({}, definition);
    for (const std::string& unit : rules.units.empty() ? type.units() : rules.units) {
      const Chip* chip = chip_of_unit(unit);
      if (chip == nullptr) continue;
      const auto target = type.make_target(*chip, unit);
      files.push_back(sources.kernel_file(target->stem, target->entry, *chip));
      rules.files.push_back({definition.type.GetString(), unit, files.back()});
    }
  }
  if (files.empty()) throw Error("the OpDefs name no chip that Belay has. Choose one with --soc");

  Paths folders = sources.kernel_folders(files);
  for (fs::path& folder : folders) folder = fs::absolute(folder);
  for (const Command& options :
       {prefixed("-D", request.macros), prefixed("-I", folders), request.kernel_options}) {
    for (const std::string& option : options) rules.options.push_back({.value = option});
  }
  return rules;
}

}  // namespace

BuiltPackage build_package(const BuildRequest& request) {
  const std::optional<std::string> soc = request.soc ? request.soc : settings().soc;
  const SourceFolder sources(request.folder, soc ? &find_chip(soc->c_str()) : nullptr,
                             request.include_folders);
  const TemporaryFolder scratch;
  const fs::path tree = scratch.path() / "vendors" / checked_vendor_name(vendor_of(request, sources.root()));
  write_generated(tree, {{"version.info", version_info()}});

  const Command macros = prefixed("-D", request.macros);
  std::vector<OperatorDefinition> definitions;
  KernelRules rules;
  if (!sources.is_api_only()) {
    build_host_library(HostCompiler(sources, macros, HostCode::Tiling), sources.host_sources(),
                       tree / tiling_library_path());
    definitions = definitions_in(load_package(tree));
    write_generated(tree / "op_proto/inc", {*prototype_files(definitions).find("op_proto.h")});
    rules = kernel_rules(request, sources, definitions);
  }
  build_api_library(sources, macros, definitions, rules, tree);
  if (!sources.is_api_only()) check_package(load_package(tree));

  BuiltPackage built{install_package(tree, request.install_root)};
  for (const KernelRule& file : rules.files) built.units_by_type[file.type].push_back(file.unit);
  for (const fs::path& folder : sources.api_sources().called) built.called_folders.push_back(folder);
  return built;
}

}  // namespace belay
