#include "compiler/compile.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <future>

#include "compiler/cache.h"
#include "compiler/cube_object.h"
#include "compiler/generated_source.h"
#include "compiler/precompiled_header.h"
#include "compiler/toolkit.h"
#include "support/error.h"
#include "support/files.h"

namespace belay {
namespace {

namespace fs = std::filesystem;

// The card fuses a multiply and an add only where an instruction says so, and device memory has no type.
// It rounds after each operation on 16-bit floats.
// Kernels are optimised unless the project says otherwise, and reports find lines through the line tables.
const Command kKernelCode = {"-std=c++17",
                             "-O2",
                             "-gline-tables-only",
                             "-ffp-contract=off",
                             "-fno-strict-aliasing",
                             "-fno-math-errno",
                             "-fexcess-precision=16",
                             "-Xclang",
                             "-fbfloat16-excess-precision=none"};
const Command kKernelWarnings = {"-Wno-c++11-narrowing", "-Wno-missing-template-arg-list-after-template-kw",
                                 "-Wno-unused-lambda-capture", "-Wno-unused-local-typedef",
                                 "-Wno-pass-failed"};

// The folders that the vendor's compiler searches unasked.
Command toolkit_search_options() {
  Command options;
  for (const char* folder : {"", "/adv_api", "/basic_api", "/cce/system"}) {
    append(options, {"-isystem", toolkit_root().string() + "/include" + folder});
  }
  return options;
}

// Turns SIMT functions into loops, and checks accesses through pointers.
fs::path plugin_path() { return toolkit_root() / "lib64/libbelay_passes.so"; }

// The core whose pass also supplies the host's code.
CoreKind main_core(const Unit& unit) {
  return unit.needs(CoreKind::Vector) ? CoreKind::Vector : CoreKind::Cube;
}
bool is_mixed(const Unit& unit) { return unit.needs(CoreKind::Vector) && unit.needs(CoreKind::Cube); }

// PyTorch's headers demand C++20, while most extensions were written for older ones and ask for C++17.
bool needs_newer_standard(const CompileOptions& options) {
  const auto has_pytorch = [](const fs::path& folder) {
    return fs::exists(folder / "ATen/ATen.h") || fs::exists(folder / "torch/all.h");
  };
  const auto is_newer = [](const std::string& option) {
    return option.starts_with("-std=") && option.find("++2") != option.npos;
  };
  return std::ranges::any_of(options.include_folders, has_pytorch) &&
         std::ranges::none_of(options.code, is_newer);
}

// All that a precompiled header depends on.
Command language_command(const CompileOptions& options, CoreKind core) {
  if (!options.arch) throw Error("no chip was chosen: pass --npu-arch=dav-2201 or --npu-arch=dav-3510");
  if (options.simt && options.arch != Arch::Dav3510) throw Error("--enable-simt needs --npu-arch=dav-3510");
  Command command = clang_command();
  append(command, kKernelCode);
  append(command, {"-fPIC", "-D__aicpu__=", march_option(),
                   fmt::format("-D__NPU_ARCH__={}", static_cast<int>(*options.arch)),
                   core == CoreKind::Cube ? "-D__DAV_CUBE__" : "-D__DAV_VEC__"});
  if (options.simt) command.emplace_back("-DBELAY_SIMT");
  const int extra_ub = (options.reserves_vf_stack ? 0 : 6) + (options.reserves_api_space ? 0 : 2);
  if (extra_ub > 0 && options.arch == Arch::Dav3510)
    command.push_back(fmt::format("-DBELAY_EXTRA_UB_KIBIBYTES={}", extra_ub));
  append(command, options.code);
  if (needs_newer_standard(options)) command.emplace_back("-std=gnu++20");
  if (std::ranges::count(options.code, "-g0") != 0) command.emplace_back("-gline-tables-only");
  return command;
}

// Makes clang read the rewritten text wherever it opens one of the user's files, under the file's own name.
Command overlay_options(const Unit& unit, const fs::path& scratch) {
  Command options;
  for (const SourceFile& file : unit.files()) {
    if (!file.rewritten) continue;
    if (file.path.string().find(';') != std::string::npos) {
      throw Error("'{}': the path of a file with kernels or launches cannot hold a semicolon",
                  file.path.string());
    }
    const fs::path copy = scratch / fmt::format("rewritten{}", options.size());
    if (!fs::exists(copy)) write_file(copy, *file.rewritten);
    append(options, {"-Xclang", "-remap-file", "-Xclang", file.path.string() + ";" + copy.string()});
  }
  return options;
}

enum class Prelude { Precompiled, Plain };

Command pass_command(const Unit& unit, const CompileOptions& options, CoreKind core, Prelude prelude,
                     const fs::path& scratch) {
  Command command = language_command(options, core);
  append(command, toolkit_search_options());
  const Command front =
      prelude == Prelude::Plain ? plain_prelude_options() : prelude_options(unit, options, command);
  command = language_command(options, core);
  for (const Command* part : {&front, &options.macros, &options.search}) append(command, *part);
  append(command, toolkit_search_options());
  append(command, options.warnings);
  append(command, kKernelWarnings);
  append(command, overlay_options(unit, scratch));
  command.push_back("-fpass-plugin=" + plugin_path().string());

  const std::string identity =
      fmt::format("{} {}", fs::absolute(unit.source()).string(), fmt::join(options.macros, " "));
  const bool cube_half = core != main_core(unit);
  append(command, {"-DBELAY_UNIT=0x" + digest(identity) + "ULL",
                   fmt::format("-DBELAY_AUTO_SYNC={}", options.auto_sync),
                   fmt::format("-DBELAY_CUBE_HALF={}", cube_half), "-xc++", unit.source()});
  if (!cube_half) append(command, options.dependencies);
  return command;
}

// Runs clang for each kind of core, side by side. Where both complain they mostly say the same.
std::string run_passes(const Unit& unit, const CompileOptions& options, const fs::path& scratch,
                       const Command& main_goal, const Command& cube_half_goal) {
  overlay_options(unit, scratch);
  const auto run_pass = [&](CoreKind core, const Command& goal) {
    Command command = pass_command(unit, options, core, Prelude::Precompiled, scratch);
    append(command, goal);
    return run_checked(command);
  };
  std::future<std::string> cube_half;
  if (is_mixed(unit)) cube_half = std::async(std::launch::async, run_pass, CoreKind::Cube, cube_half_goal);
  const std::string warnings = run_pass(main_core(unit), main_goal);
  const std::string cube_warnings = cube_half.valid() ? cube_half.get() : "";
  return warnings.empty() ? cube_warnings : warnings;
}

}  // namespace

std::string compile_object(const Unit& unit, const CompileOptions& options, const fs::path& object) {
  const TemporaryFolder scratch;
  const fs::path cube = scratch.path() / "cube.o";
  try {
    // The main pass writes to `object` itself, from which clang derives the names in a dependency file.
    std::string warnings =
        run_passes(unit, options, scratch.path(), {"-c", "-o", object}, {"-c", "-o", cube});
    if (unit.guessed_cube() && !uses_cube(object) && !(is_mixed(unit) && uses_cube(cube))) {
      return compile_object(unit.without_guess(options), options, object);
    }
    if (is_mixed(unit)) {
      join_objects(unit, object, cube, object);
    } else if (unit.needs(CoreKind::Cube)) {
      set_apart_cube_object(object, scratch.path());
    }
    return warnings;
  } catch (const Error&) {
    // Half an object would look up to date to make.
    if (fs::is_regular_file(object)) fs::remove(object);
    throw;
  }
}

std::string check_syntax(const Unit& unit, const CompileOptions& options) {
  const TemporaryFolder scratch;
  return run_passes(unit, options, scratch.path(), {"-fsyntax-only"}, {"-fsyntax-only"});
}

Command unit_command(const Unit& unit, const CompileOptions& options, const fs::path& scratch) {
  return pass_command(unit, options, main_core(unit), Prelude::Plain, scratch);
}

std::string preprocess(const fs::path& source, const CompileOptions& options) {
  Command command = language_command(options, CoreKind::Vector);
  for (const Command& part :
       {plain_prelude_options(), Command{"-include", generated_source("#undef __global__\n")}, options.macros,
        options.search, toolkit_search_options()}) {
    append(command, part);
  }
  append(command, {"-E", "-P", "-w", "-xc++", fs::absolute(source)});
  Command key = command;
  for (const fs::path& folder : options.include_folders) key.push_back(fs::absolute(folder));
  const fs::path folder = cached_folder(key, [&](const fs::path& into) {
    append(command, {"-o", into / "text", "-MD", "-MT", "text", "-MF", into / "text.d"});
    run_checked(command);
    return read_dependencies(into / "text.d");
  });
  return read_file(folder / "text");
}

std::vector<KernelDefinition> list_kernels(const fs::path& source, const CompileOptions& options) {
  const std::string text = preprocess(source, options);
  std::vector<KernelDefinition> kernels = Rewriter({}, {}).kernels_in(Tokens(text));
  std::erase_if(kernels, [](const KernelDefinition& kernel) { return kernel.is_template; });
  return kernels;
}

Command host_command(const CompileOptions& options) {
  Command command = clang_command();
  command.emplace_back("-fPIC");
  for (const Command* part :
       {&options.code, &options.macros, &options.search, &options.warnings, &options.dependencies}) {
    append(command, *part);
  }
  append(command, toolkit_search_options());
  return command;
}

std::string link(const Command& inputs, const CompileOptions& options, const fs::path& output) {
  const std::string libraries = toolkit_root() / "lib64";
  Command command = clang_command();
  append(command, {"-fuse-ld=lld", "-Qunused-arguments", "-o", output});
  append(command, options.code);
  append(command, inputs);
  append(command, {"-L" + libraries, "-lbelay", "-pthread", "-Xlinker", "-rpath", "-Xlinker", libraries});
  return run_checked(command);
}

CachedBuild build_cached(const Unit& unit, CompileOptions options, const Command& link_options) {
  // Headers are listed so that one that comes to hide another is noticed.
  Command key = language_command(options, main_core(unit));
  for (const Command& part : {options.macros, options.search, link_options}) append(key, part);
  key.push_back(fmt::format("{} {}", options.auto_sync, is_mixed(unit)));
  for (const fs::path& folder : options.include_folders) key.push_back(fs::absolute(folder));
  for (const SourceFile& file : unit.files()) {
    append(key, {file.path, fs::absolute(file.path), digest(file.rewritten.value_or(file.text))});
  }

  const fs::path name = unit.source().stem();
  std::string warnings;
  const fs::path folder = cached_folder(key, [&](const fs::path& into) {
    const TemporaryFolder scratch;
    options.dependencies = {"-MD", "-MT", "unit", "-MF", scratch.path() / "unit.d"};
    warnings = compile_object(unit, options, scratch.path() / "unit.o");
    Command inputs = {scratch.path() / "unit.o"};
    append(inputs, link_options);
    warnings += link(inputs, options, into / name);
    std::vector<fs::path> files = read_dependencies(scratch.path() / "unit.d");
    files.push_back(plugin_path());
    for (const SourceFile& file : unit.files()) files.push_back(file.path);
    return files;
  });
  return {folder / name, warnings};
}

}  // namespace belay
