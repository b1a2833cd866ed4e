#include "compiler/precompiled_header.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <sstream>
#include <utility>

#include "belay/support/function_ref.h"
#include "compiler/cache.h"
#include "compiler/toolkit.h"
#include "support/files.h"

namespace belay {
namespace {

namespace fs = std::filesystem;
using Names = std::set<std::string, std::less<>>;

const Command kLanguageHeaders = {"cce/language.h", "belay/runtime/kernel_stub.h",
                                  "belay/runtime/cpu_debug.h"};
// What nearly every program that prints includes, directly or through the toolkit that it was written for.
const Command kHostHeaders = {"algorithm", "fstream", "iomanip", "iostream", "iterator", "string", "vector"};

// The macros that the toolkit's headers test in their conditionals.
Names configuration_macros(const std::vector<fs::path>& headers) {
  Names names;
  for (const fs::path& header : headers) {
    if (!header.string().starts_with(toolkit_root().string())) continue;
    const std::string text = read_file(header);
    const Tokens tokens(text);
    for (size_t at = 0; at < tokens.end(); ++at) {
      if (!tokens.directive(at).starts_with("if") && !tokens.directive(at).starts_with("elif")) continue;
      for (size_t word = at + 2; word < tokens.end(); word = tokens.next(word)) {
        if (tokens.is_identifier(word)) names.emplace(tokens.text(word));
      }
    }
  }
  return names;
}

struct Precompiled {
  fs::path file;
  Names configuration;
};

Precompiled precompile(const Command& clang, const Command& headers) {
  Command key = clang;
  append(key, headers);
  const fs::path folder = cached_folder(key, [&](const fs::path& into) {
    write_file(into / "prelude.h", fmt::format("#include <{}>\n", fmt::join(headers, ">\n#include <")));
    Command command = clang;
    // The cache compares contents, so a header that was only touched must not upset clang.
    append(command, {"-xc++-header", into / "prelude.h", "-o", into / "prelude.pch", "-MD", "-MF",
                     into / "prelude.d", "-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp"});
    run_checked(command);
    std::vector<fs::path> inputs = read_dependencies(into / "prelude.d");

    write_file(into / "macros", fmt::to_string(fmt::join(configuration_macros(inputs), "\n")));
    return inputs;
  });
  std::istringstream macros(read_file(folder / "macros"));
  return {folder / "prelude.pch", Names(std::istream_iterator<std::string>(macros), {})};
}

bool configures_system_headers(std::string_view macro) {
  return macro == "NDEBUG" || macro.starts_with("_GLIBCXX") ||
         (macro.starts_with('_') && (macro.ends_with("_SOURCE") || macro.ends_with("_BITS")));
}

// Whether the unit's own text defines or undefines a macro that `matters`.
bool sets_macro(const Unit& unit, FunctionRef<bool(std::string_view)> matters) {
  return std::ranges::any_of(unit.files(), [&](const SourceFile& file) {
    for (size_t at = 0; at < file.tokens.end(); ++at) {
      const std::string_view directive = file.tokens.directive(at);
      if ((directive == "define" || directive == "undef") && matters(file.tokens.text(at + 2))) return true;
    }
    return false;
  });
}

// Only the macros that the headers test go into the header's key, so that most programs share one.
Precompiled precompile_with_macros(Command clang, const Command& headers, const Command& macros) {
  const Precompiled plain = precompile(clang, headers);
  const size_t plain_size = clang.size();
  std::ranges::copy_if(macros, std::back_inserter(clang), [&](const std::string& macro) {
    return plain.configuration.contains(macro_name(macro)) || configures_system_headers(macro_name(macro));
  });
  return clang.size() == plain_size ? plain : precompile(clang, headers);
}

}  // namespace

// A header that the unit's text configures with a macro must wait until the unit includes it.
Command prelude_options(const Unit& unit, const CompileOptions& options, const Command& clang) {
  if (sets_macro(unit, [](std::string_view macro) { return configures_system_headers(macro); }))
    return plain_prelude_options();
  Command headers = kLanguageHeaders;
  if (unit.includes("iostream") || unit.includes("fstream") || unit.includes("tiling/tiling_api.h"))
    append(headers, kHostHeaders);
  if (unit.includes("kernel_operator.h")) {
    Command with_api = headers;
    with_api.emplace_back("kernel_operator.h");
    const Precompiled whole = precompile_with_macros(clang, with_api, options.macros);
    if (!sets_macro(unit, [&](std::string_view macro) { return whole.configuration.contains(macro); })) {
      return {"-include-pch", whole.file};
    }
  }
  return {"-include-pch", precompile_with_macros(clang, headers, options.macros).file};
}

Command precompiled_options(const Command& clang, const Command& headers) {
  return {"-include-pch", precompile(clang, headers).file};
}

Command plain_prelude_options() {
  Command options;
  for (const std::string& header : kLanguageHeaders)
    append(options, {"-include", toolkit_root() / "include" / header});
  return options;
}

std::vector<fs::path> read_dependencies(const fs::path& rule) {
  const std::string text = read_file(rule);
  std::vector<fs::path> files;
  std::string name;
  for (size_t at = text.find(": ") + 1; at < text.size(); ++at) {
    const std::string_view pair = std::string_view(text).substr(at, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      name += text[++at];
    } else if (text[at] != ' ' && text[at] != '\n' && pair != "\\\n") {
      name += text[at];
    } else if (!name.empty()) {
      files.emplace_back(std::exchange(name, ""));
    }
  }
  return files;
}

}  // namespace belay
