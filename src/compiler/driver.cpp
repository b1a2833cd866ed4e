#include "compiler/driver.h"

#include <algorithm>

#include "compiler/compile.h"
#include "compiler/generated_source.h"
#include "compiler/toolkit.h"
#include "support/error.h"
#include "support/files.h"

namespace belay {
namespace {

namespace fs = std::filesystem;
using Goal = Invocation::Goal;
using Input = Invocation::Input;
using Language = Invocation::Language;

void print(const std::string& diagnostics) { fmt::print(stderr, "{}", diagnostics); }

Command host_source_command(const Input& source, const CompileOptions& options) {
  Command command = host_command(options);
  // An AI CPU kernel is a plain function, which may leave out its return statement.
  if (source.language == Language::Aicpu)
    append(command, {"-D__global__=", "-D__aicpu__=", "-fno-strict-return", "-Wno-return-type"});
  if (!source.host_language.empty()) command.push_back("-x" + source.host_language);
  command.push_back(source.text);
  return command;
}

// The file to compile for `source`: itself, or one that adds to it what the invocation asks for.
fs::path with_additions(const fs::path& source, const Invocation& invocation) {
  if (!invocation.launcher_folder && !invocation.export_kernels) return source;
  std::string text = "#include <belay/runtime/legacy_launch.h>\n" + include_line(source);
  for (const KernelDefinition& kernel : list_kernels(source, invocation.compile)) {
    if (invocation.export_kernels) text += export_lines(kernel.name, kernel.scope + kernel.name);
    if (invocation.launcher_folder) {
      write_launcher_header(kernel, *invocation.launcher_folder);
      text += launcher_definition(kernel);
    }
  }
  return generated_source(text);
}

void compile(const Input& source, const Invocation& invocation, const fs::path& object) {
  const CompileOptions& options = invocation.compile;
  if (source.language == Language::AscendC) {
    return print(compile_object(Unit(with_additions(source.text, invocation), options), options, object));
  }
  Command command = host_source_command(source, options);
  append(command, {"-c", "-o", object});
  print(run_checked(command));
}

int produce_text(const Input& source, const Invocation& invocation) {
  const CompileOptions& options = invocation.compile;
  const TemporaryFolder scratch;
  Command command;
  if (source.language == Language::AscendC) {
    const Unit unit(source.text, options);
    if (invocation.text_options == Command{"-fsyntax-only"}) return print(check_syntax(unit, options)), 0;
    command = unit_command(unit, options, scratch.path());
  } else {
    command = host_source_command(source, options);
  }
  append(command, invocation.text_options);
  if (invocation.output) append(command, {"-o", *invocation.output});
  return run_attached(command);
}

int process_each_source(const Invocation& invocation) {
  std::vector<Input> sources = invocation.inputs;
  std::erase_if(sources, [](const Input& input) { return input.language == Language::Linker; });
  if (sources.empty())
    throw Error("no source files. For Ascend C in a file that is not named .asc, pass -x asc");
  if (sources.size() > 1 && invocation.output)
    throw Error("-o names one file, and there are {} sources", sources.size());
  for (const Input& source : sources) {
    if (invocation.goal == Goal::Object) {
      compile(source, invocation, invocation.output.value_or(fs::path(source.text).stem() += ".o"));
    } else if (const int status = produce_text(source, invocation)) {
      return status;
    }
  }
  return 0;
}

void compile_and_combine(const Invocation& invocation) {
  const TemporaryFolder scratch;
  Command parts;
  for (const Input& input : invocation.inputs) {
    if (input.language != Language::Linker) {
      const std::string name = fmt::format("{}-{}.o", fs::path(input.text).stem().string(), parts.size());
      parts.push_back(scratch.path() / name);
      compile(input, invocation, parts.back());
    } else if (invocation.goal == Goal::Program || input.text.ends_with(".o")) {
      parts.push_back(input.text);
    }
  }
  const fs::path output = invocation.output.value_or("a.out");
  if (invocation.goal == Goal::Program) return print(link(parts, invocation.compile, output));
  Command archive = {llvm_tool("llvm-ar"), "qcs", scratch.path() / "library"};
  append(archive, parts);
  print(run_checked(archive));
  fs::copy_file(scratch.path() / "library", output, fs::copy_options::overwrite_existing);
}

}  // namespace

int run_driver(const Invocation& invocation) {
  // Without files it is a question, such as -dumpmachine, or a mistake that clang words well.
  if (invocation.inputs.empty()) return run_attached(host_command(invocation.compile));
  for (const Input& input : invocation.inputs) {
    std::error_code ignored;
    if (invocation.output && fs::equivalent(input.text, *invocation.output, ignored)) {
      throw Error("'{}' is both an input and the output", input.text);
    }
  }
  if (invocation.goal == Goal::Object || invocation.goal == Goal::Text)
    return process_each_source(invocation);
  compile_and_combine(invocation);
  return 0;
}

}  // namespace belay
