// `belay build`, and the steps of building a package that CMake and installers run.

#include <fmt/ranges.h>

#include <sstream>

#include "cli/commands.h"
#include "operator/kernel_bundle.h"
#include "operator/packages.h"
#include "operator/packaging/build.h"
#include "operator/packaging/call_server.h"
#include "operator/packaging/generated_code.h"
#include "operator/packaging/install.h"
#include "support/error.h"
#include "support/files.h"

namespace belay {
namespace {

namespace fs = std::filesystem;

int build(const BuildRequest& request) {
  const BuiltPackage built = build_package(request);
  for (const auto& [type, units] : built.units_by_type)
    fmt::print("Built {} for {}\n", type, fmt::join(units, ", "));
  if (!built.called_folders.empty()) {
    fmt::print("Its aclnn functions may call these, each of which needs a `belay build` of its own:\n  {}\n",
               fmt::join(built.called_folders, "\n  "));
  }
  fmt::print("Installed in {}\n", built.tree.string());
  return 0;
}

Subcommand::Action define_build(CLI::App& app) {
  const auto request = std::make_shared<BuildRequest>();
  app.add_option("folder", request->folder, "The package's sources")
      ->required()
      ->check(CLI::ExistingDirectory);
  app.add_option("--soc", request->soc, "The chip to build for; by default, those that the OpDefs name")
      ->type_name("NAME");
  app.add_option("--vendor", request->vendor, "The package's name; by default, the folder's")
      ->type_name("NAME");
  app.add_option("--install-path", request->install_root, "Install under this folder, not in the toolkit")
      ->type_name("FOLDER");
  app.add_option("-D", request->macros, "Define a macro")->type_name("NAME[=VALUE]")->allow_extra_args(false);
  app.add_option("-I", request->include_folders, "Search a folder for headers")
      ->type_name("FOLDER")
      ->allow_extra_args(false);
  app.add_option("--kernel-option", request->kernel_options,
                 "Compile the kernels with it, as in --kernel-option=--cce-auto-sync=off")
      ->type_name("OPTION")
      ->allow_extra_args(false);
  return [request] { return build(*request); };
}

// Each line has four fields between tabs: "unit", "file" or "option", and those of a KernelRule.
KernelRules read_rules(const fs::path& file) {
  KernelRules rules;
  std::istringstream text(read_file(file));
  std::string kind;
  KernelRule rule;
  while (getline(text, kind, '\t') && getline(text, rule.type, '\t') && getline(text, rule.unit, '\t') &&
         getline(text, rule.value)) {
    if (kind == "unit") rules.units.push_back(rule.unit);
    if (kind == "file") rules.files.push_back(rule);
    if (kind == "option") rules.options.push_back(rule);
  }
  return rules;
}

struct Step {
  std::string name;
  fs::path input;
  fs::path output;
};

int run_step(const Step& step) {
  if (step.name == "bundle") {
    write_generated(fs::absolute(step.output).parent_path(),
                    {{step.output.filename(), kernel_bundle_source(read_rules(step.input))}});
  } else if (step.name == "stamp") {
    checked_vendor_name(step.input.filename());
    write_generated(step.input, {{"version.info", version_info()}});
  } else if (step.name == "check") {
    check_package(load_library(step.input));
  } else if (step.name == "serve") {
    serve_calls(step.input);
  } else if (step.name == "archive") {
    write_installer(step.input, step.output);
  } else {
    const fs::path tree =
        install_package(step.input, step.output.empty() ? std::nullopt : std::optional(step.output));
    fmt::print("Installed in {}\n", tree.string());
  }
  return 0;
}

Subcommand::Action define_step(CLI::App& app) {
  const auto step = std::make_shared<Step>();
  app.group("");  // Users have no need to see it listed.
  app.add_option("step", step->name,
                 "bundle RULES SOURCE: pack the kernels into a C++ file\n"
                 "stamp TREE: mark a vendor tree with the package format\n"
                 "check LIBRARY: compile one variant of each kernel\n"
                 "archive TREE INSTALLER: write the .run file\n"
                 "install TREE [ROOT]: install a vendor tree\n"
                 "serve TREE: run the calls that `belay test` sends")
      ->required()
      ->check(CLI::IsMember({"bundle", "stamp", "check", "archive", "install", "serve"}));
  app.add_option("input", step->input)->required();
  app.add_option("output", step->output);
  return [step] { return run_step(*step); };
}

const Subcommand kBuild("build", "Build and install a folder that has op_host/ and op_kernel/", define_build);
const Subcommand kPackage("package", "One step of packaging, as the npu_op_* CMake functions run them",
                          define_step);

}  // namespace
}  // namespace belay
