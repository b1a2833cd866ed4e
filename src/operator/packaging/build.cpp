#include "operator/packaging/build.h"

#include <atomic>
#include <future>
#include <nlohmann/json.hpp>

#include "compiler/cache.h"
#include "compiler/compile.h"
#include "compiler/precompiled_header.h"
#include "compiler/toolkit.h"
#include "operator/packages.h"
#include "operator/packaging/generated_code.h"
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

Command user_options(const BuildRequest& request, const Paths& include_folders) {
  Command options;
  for (const std::string& macro : request.macros) options.push_back("-D" + macro);
  for (const fs::path& folder : include_folders) options.push_back("-I" + fs::absolute(folder).string());
  return options;
}

// Host code counts on the vendor's headers to bring these along, and spends most of its compile time on them.
const Command kHostPrelude = {"algorithm",     "array",
                              "cfloat",        "climits",
                              "cmath",         "cstring",
                              "deque",         "functional",
                              "iostream",      "limits",
                              "list",          "map",
                              "memory",        "numeric",
                              "set",           "sstream",
                              "string",        "tuple",
                              "unordered_map", "unordered_set",
                              "vector",        "belay/operator/definition.h"};

// Host code is written for g++, which lets more pass than clang does.
Command host_compiler(const BuildRequest& request, const SourceFolder& sources) {
  Command command = host_command(parse_invocation(user_options(request, {})).compile);
  append(command, {"-std=gnu++17", "-gline-tables-only", "-w", "-Wno-c++11-narrowing", "-Wno-non-pod-varargs",
                   "-Wno-reserved-user-defined-literal", "-DOP_TILING_LIB"});
  append(command, precompiled_options(command, kHostPrelude));
  for (const char* folder : {"op_common", "op_common/op_host", "exe_graph"})
    append(command, {"-isystem", toolkit_root() / "include" / folder});
  // Repositories have headers named like the toolkit's, and their own builds prefer the toolkit's.
  for (const fs::path& folder : sources.include_folders)
    append(command, {sources.is_shared(folder) ? "-idirafter" : "-I", fs::absolute(folder)});
  return command;
}

fs::path cached_object(const Command& compiler, const fs::path& source) {
  Command key = compiler;
  append(key, {compiler_identity(), source});
  const fs::path folder = cached_folder(key, [&](const fs::path& into) {
    Command command = compiler;
    append(command, {"-c", source, "-o", into / "host.o", "-MD", "-MT", "host", "-MF", into / "host.d"});
    run_checked(command);
    return read_dependencies(into / "host.d");
  });
  return folder / "host.o";
}

Command compile_all(const Command& compiler, const Paths& sources) {
  Command objects(sources.size());
  std::atomic<size_t> next = 0;
  std::vector<std::future<void>> workers;
  for (unsigned i = 0; i < settings().threads; ++i) {
    workers.push_back(std::async(std::launch::async, [&] {
      for (size_t at = next++; at < sources.size(); at = next++)
        objects[at] = cached_object(compiler, sources[at]);
    }));
  }
  for (std::future<void>& worker : workers) worker.get();
  return objects;
}

void link_library(Command inputs, const fs::path& library) {
  fs::create_directories(library.parent_path());
  append(inputs, {"-shared", "-Wl,-Bsymbolic,--no-undefined,-z,nodelete"});
  link(inputs, {}, library);
}

}  // namespace

BuiltPackage build_package(const BuildRequest& request) {
  const std::optional<std::string> soc = request.soc ? request.soc : settings().soc;
  const SourceFolder sources(request.folder, soc ? &find_chip(soc->c_str()) : nullptr,
                             request.include_folders);
  const TemporaryFolder scratch;
  const fs::path tree = scratch.path() / "vendors" / checked_vendor_name(vendor_of(request, sources.root));
  write_generated(tree, {{"version.info", version_info()}});

  const Command compiler = host_compiler(request, sources);
  link_library(compile_all(compiler, sources.host_sources), tree / tiling_library_path());
  const PackageId package = load_package(tree);
  const std::vector<OperatorDefinition> definitions = definitions_in(package);

  // The links have a lasting place, because their paths go into the bundle, and so into the cache's keys.
  const fs::path siblings =
      cached_folder({"sibling kernels", sources.root}, [](const fs::path&) { return Paths(); });
  Paths kernel_includes = sources.include_folders;
  std::ranges::copy(sources.link_sibling_kernels(siblings), std::back_inserter(kernel_includes));
  KernelRules rules;
  if (sources.is_for_one_chip) rules.units = {sources.chip->family};
  for (const std::string& option : user_options(request, kernel_includes))
    rules.options.push_back({.value = option});

  BuiltPackage built;
  std::string api_code;
  for (const OperatorDefinition& definition : definitions) {
    const std::string type = definition.type.GetString();
    const OperatorType described({}, definition);
    for (const std::string& unit : rules.units.empty() ? described.units() : rules.units) {
      const Chip* chip = chip_of_unit(unit);
      if (chip == nullptr) continue;
      const auto target = described.make_target(*chip, unit);
      built.units_by_type[type].push_back(unit);
      rules.files.push_back({type, unit, sources.kernel_file(target->stem, target->entry, *chip)});
    }
    for (const auto& [name, text] : aclnn_files(definition)) {
      if (name.ends_with(".h")) write_generated(tree / "op_api/include", {{name, text}});
      if (name.ends_with(".cpp")) api_code += text;
    }
  }
  if (rules.files.empty()) throw Error("the OpDefs name no chip that Belay has. Choose one with --soc");
  write_generated(tree / "op_proto/inc", {*prototype_files(definitions).find("op_proto.h")});

  write_file(scratch.path() / "api.cpp", api_code + kernel_bundle_source(rules));
  Command command = compiler;
  append(command,
         {"-I", tree / "op_api/include", "-c", scratch.path() / "api.cpp", "-o", scratch.path() / "api.o"});
  run_checked(command);
  link_library({scratch.path() / "api.o", "-Wl,-soname,libcust_opapi.so"},
               tree / "op_api/lib/libcust_opapi.so");

  check_package(load_package(tree));
  built.tree = install_package(tree, request.install_root);
  return built;
}

}  // namespace belay
