#include <unistd.h>

#include <cstring>
#include <fstream>

#include "check/run_summary.h"
#include "cli/commands.h"
#include "cli/programs.h"
#include "compiler/compile.h"
#include "support/files.h"
#include "support/settings.h"

namespace belay {
namespace {

namespace fs = std::filesystem;

struct RunOptions {
  std::string soc;
  bool no_check = false;
  std::string threads;
  std::string report;
  std::string trace;
  std::string suppressions;
  std::optional<int> ranks;
  Command compiler;
  std::string program;
  Command arguments;
};

void export_variable(const char* name, const std::string& value) {
  if (!value.empty()) setenv(name, value.c_str(), 1);
}

// The program may change its folder.
void export_path(const char* name, const std::string& path) {
  if (!path.empty()) export_variable(name, fs::absolute(path));
}

// Checked before the program starts: had the option's value been forgotten, it would name the user's source.
void export_output(const char* name, const std::string& path) {
  if (path.empty()) return;
  const fs::path file = output_path(path);
  if (access(file.parent_path().c_str(), W_OK) != 0)
    throw Error("cannot write '{}': {}", path, std::strerror(errno));
  if (const int first = std::ifstream(file).get();
      first != EOF && first != '{' && file.extension() != ".json")
    throw Error("'{}' exists and is not JSON, so it is left as it is", path);
  export_path(name, path);
}

bool is_source(const fs::path& file) {
  return file.extension() == ".asc" || file.extension() == ".cce" || file.extension() == ".cpp";
}

fs::path compile_program(const fs::path& source, const Command& compiler_options) {
  Invocation invocation = parse_invocation(compiler_options);
  std::optional<Arch>& arch = invocation.compile.arch;
  if (!arch) arch = settings().soc ? find_chip(settings().soc->c_str()).arch : Arch::Dav2201;
  if (isatty(STDERR_FILENO)) invocation.compile.warnings.emplace_back("-fcolor-diagnostics");
  Command link_options;
  for (const Invocation::Input& input : invocation.inputs) link_options.push_back(input.text);

  const CachedBuild build = build_cached(Unit(source, invocation.compile), invocation.compile, link_options);
  fmt::print(stderr, "{}", build.warnings);
  return build.file;
}

int run(RunOptions options) {
  export_variable("BELAY_SOC", options.soc);
  export_variable("BELAY_CHECK", options.no_check ? "0" : "");
  export_variable("BELAY_THREADS", options.threads);
  export_output("BELAY_REPORT", options.report);
  export_output("BELAY_TRACE", options.trace);
  export_path("BELAY_SUPPRESSIONS", options.suppressions);
  if (settings().soc) find_chip(settings().soc->c_str());

  if (is_source(options.program)) {
    options.program = compile_program(options.program, options.compiler);
  } else if (!options.compiler.empty()) {
    throw Error("{} is for compiling, and '{}' is not an .asc file", options.compiler[0], options.program);
  }
  options.arguments.insert(options.arguments.begin(), options.program);
  RunSummary summary;
  return summary.finish(options.ranks ? run_ranks(options.arguments, *options.ranks)
                                      : run_program(options.arguments));
}

void add_compiler_options(CLI::App& app, Command& compiler) {
  const auto forward = [&](const std::string& name, const std::string& prefix, const char* type,
                           const char* help) {
    app.add_option(name)
        ->description(help)
        ->type_name(type)
        ->group("Compiling")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll)
        ->each([&compiler, prefix](const std::string& value) { compiler.push_back(prefix + value); });
  };
  forward("-D", "-D", "NAME[=VALUE]", "Define a macro");
  forward("-I", "-I", "FOLDER", "Search a folder for headers");
  forward("-X", "", "OPTION", "Pass any option to bisheng, as in -X-g or -X--enable-simt");
}

Subcommand::Action define(CLI::App& app) {
  const auto options = std::make_shared<RunOptions>();
  app.usage("belay run [OPTIONS] FILE.asc [-- ARGUMENTS]\nbelay run [OPTIONS] -- COMMAND...");
  app.add_option("--soc", options->soc, "The chip; by default Ascend910B1, or what the program was built for")
      ->type_name("NAME");
  app.add_flag("--no-check", options->no_check, "Run without checks");
  app.add_option("--threads", options->threads, "Host threads; by default one for each CPU")->type_name("N");
  app.add_option("--report", options->report, "Write the findings as JSON")->type_name("FILE");
  app.add_option("--trace", options->trace, "Write a timeline that Perfetto opens")->type_name("FILE");
  app.add_option("--suppressions", options->suppressions, "Findings to leave out")->type_name("FILE");
  app.add_option("-n", options->ranks, "Start this many ranks of one job")->type_name("RANKS");
  add_compiler_options(app, options->compiler);
  app.add_option("program", options->program, "The source file, or the command")->required();
  app.add_option("arguments", options->arguments,
                 "The program's own arguments, after -- if one starts with a dash");
  return [options] { return run(*options); };
}

const Subcommand kRun("run", "Compile and run an .asc file, or run any program, with checks", define);

}  // namespace
}  // namespace belay
