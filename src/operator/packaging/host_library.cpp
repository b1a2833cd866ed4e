#include "operator/packaging/host_library.h"

#include <atomic>
#include <future>

#include "compiler/cache.h"
#include "compiler/compile.h"
#include "compiler/precompiled_header.h"
#include "compiler/toolkit.h"
#include "support/settings.h"

namespace belay {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

// Host code counts on the vendor's headers to bring these along, and spends most of its compile time on them.
// clang-format off
const Command kHostPrelude = {
    "algorithm", "array", "cfloat", "climits", "cmath", "cstring", "deque", "functional", "iostream", "limits",
    "list", "map", "memory", "numeric", "set", "sstream", "string", "tuple", "unordered_map", "unordered_set",
    "vector", "belay/operator/definition.h", "register/op_impl_registry.h"};
// clang-format on

bool succeeds(const Command& command) {
  try {
    return run_captured(command).status == 0;
  } catch (const Error&) {
    return false;
  }
}

fs::path cached_object(const HostCompiler& compiler, const fs::path& source) {
  Command key = compiler.clang;
  key.push_back(source);
  const fs::path folder = cached_folder(key, [&](const fs::path& into) {
    const auto with_files = [&](Command command) {
      append(command, {"-c", source, "-o", into / "host.o", "-MD", "-MT", "host", "-MF", into / "host.d"});
      return command;
    };
    try {
      run_checked(with_files(compiler.clang));
    } catch (const ToolFailure&) {
      if (!succeeds(with_files(compiler.gcc))) throw;
    }
    return read_dependencies(into / "host.d");
  });
  return folder / "host.o";
}

std::string all_messages(const Compiled& compiled) {
  std::string messages;
  for (const auto& [source, errors] : compiled.errors) messages += errors;
  return messages;
}

std::string_view first_error(std::string_view messages) {
  const size_t word = messages.find("error: ");
  if (word != std::string_view::npos) messages.remove_prefix(messages.rfind('\n', word) + 1);
  return messages.substr(0, messages.find('\n'));
}

}  // namespace

HostCompiler::HostCompiler(const SourceFolder& sources, const Command& macros, HostCode code)
    : clang(host_command(parse_invocation(macros).compile)), gcc({"g++", "-g1", "-fpermissive"}) {
  append(clang, {"-std=gnu++17", "-w"});
  if (code == HostCode::Tiling) clang.emplace_back("-DOP_TILING_LIB");
  gcc.insert(gcc.end(), clang.begin() + std::ssize(clang_command()), clang.end());
  append(clang, {"-gline-tables-only", "-Wno-c++11-narrowing", "-Wno-non-pod-varargs",
                 "-Wno-reserved-user-defined-literal", "-Wno-missing-template-arg-list-after-template-kw"});
  // A float that is too large for an integer gives the largest, as g++ folds it and as Arm hosts convert.
  clang.emplace_back("-fno-strict-float-cast-overflow");
  Command prelude = kHostPrelude;
  if (code == HostCode::Aclnn) prelude.emplace_back("opdev/make_op_executor.h");
  append(clang, precompiled_options(clang, prelude));

  Command search;
  for (const fs::path& folder : toolkit_host_folders()) append(search, {"-isystem", folder});
  // Repositories have headers named like the toolkit's, and their own builds prefer the toolkit's.
  for (const fs::path& folder : sources.host_folders())
    append(search, {sources.is_shared(folder) ? "-idirafter" : "-I", fs::absolute(folder)});
  // Their builds download nlohmann/json.hpp, which Belay's own environment has.
  append(search, {"-idirafter", toolkit_root() / "llvm/include"});
  append(clang, search);
  append(gcc, search);
}

Compiled compile_all(const HostCompiler& compiler, const Paths& sources) {
  Command objects(sources.size()), errors(sources.size());
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t at = next++; at < sources.size(); at = next++) {
      try {
        objects[at] = cached_object(compiler, sources[at]);
      } catch (const ToolFailure& failure) {
        errors[at] = failure.what();
      }
    }
  };
  std::vector<std::future<void>> workers;
  for (unsigned i = 0; i < settings().threads; ++i) workers.push_back(std::async(std::launch::async, work));
  for (std::future<void>& worker : workers) worker.get();

  Compiled compiled;
  for (size_t at = 0; at < sources.size(); ++at) {
    if (objects[at].empty()) {
      compiled.errors[sources[at]] = errors[at];
    } else {
      compiled.objects.push_back(objects[at]);
    }
  }
  return compiled;
}

Command as_archive(Command objects) {
  objects.insert(objects.begin(), "-Wl,--start-lib");
  objects.emplace_back("-Wl,--end-lib");
  return objects;
}

void warn_of_omission(std::string_view part, std::string_view messages) {
  fmt::print(stderr, "belay: warning: the package is built without {}:\n  {}\n", part, first_error(messages));
}

void warn_of_omissions(const Compiled& compiled) {
  for (const auto& [source, errors] : compiled.errors)
    warn_of_omission(source.string() + ", which does not compile", errors);
}

void link_library(Command inputs, const fs::path& library) {
  fs::create_directories(library.parent_path());
  append(inputs, {"-shared", "-Wl,-Bsymbolic,--no-undefined,-z,nodelete"});
  link(inputs, {}, library);
}

void build_host_library(const HostCompiler& compiler, const HostSources& sources, const fs::path& library) {
  const Compiled own = compile_all(compiler, sources.own);
  if (!own.errors.empty()) throw ToolFailure("{}", all_messages(own));

  const Compiled related = compile_all(compiler, sources.related);
  try {
    Command inputs = own.objects;
    append(inputs, related.objects);
    link_library(inputs, library);
  } catch (const ToolFailure&) {
    Command inputs = own.objects;
    append(inputs, as_archive(related.objects));
    append(inputs, as_archive(compile_all(compiler, sources.for_other_chips).objects));
    try {
      link_library(inputs, library);
    } catch (const ToolFailure& failure) {
      throw ToolFailure("{}{}", all_messages(related), failure.what());
    }
  }
  warn_of_omissions(related);
}

}  // namespace belay
