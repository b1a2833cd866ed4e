#include "compiler/cube_object.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "compiler/toolkit.h"
#include "support/files.h"

namespace belay {
namespace {

namespace fs = std::filesystem;

struct Symbol {
  std::string name;
  std::string type;  // "FUNC", "OBJECT", "TLS" or "NOTYPE".
  std::string binding;
  bool defined;

  bool is_shared_function() const { return defined && type == "FUNC" && binding != "LOCAL"; }
  // Variants of a constructor or destructor are kept or dropped as a group, which a local symbol names.
  bool names_group() const {
    return defined && type == "NOTYPE" && binding == "LOCAL" && name.starts_with("_Z");
  }
  bool is_inline_function() const { return (is_shared_function() && binding == "WEAK") || names_group(); }
};

std::vector<Symbol> symbols_of(const fs::path& object) {
  std::istringstream lines(run_checked({llvm_tool("llvm-readelf"), "--symbols", object}));
  std::vector<Symbol> symbols;
  for (std::string line; std::getline(lines, line);) {
    Symbol symbol;
    std::string unused;
    std::string section;
    std::istringstream(line) >> unused >> unused >> unused >> symbol.type >> symbol.binding >> unused >>
        section >> symbol.name;
    symbol.defined = section != "UND";
    if (!symbol.name.empty()) symbols.push_back(std::move(symbol));
  }
  return symbols;
}

// The names of the device functions that the unit declares without a body.
std::set<std::string_view> device_prototypes(const Unit& unit) {
  std::set<std::string_view> names;
  for (const SourceFile& file : unit.files()) {
    const Tokens& tokens = file.tokens;
    for (size_t at = 0; at < tokens.end(); ++at) {
      if (tokens.text(at) != "__aicore__" && tokens.text(at) != "aicore") continue;
      while (at < tokens.end() && tokens.text(at + 1) != "(") ++at;
      const size_t after = tokens.next(tokens.closing(at + 1));
      if (tokens.text(after) == ";" || tokens.text(after + 1) == ";") names.insert(tokens.text(at));
    }
  }
  return names;
}

bool mangles(const std::string& symbol, std::string_view name) {
  if (!symbol.starts_with("_Z")) return symbol == name;
  const bool library = symbol.starts_with("_ZN5belay") || symbol.starts_with("_ZNK5belay");
  const std::string part = fmt::format("{}{}", name.size(), name);
  return !library && (symbol.starts_with("_Z" + part) || symbol.find(part + "E") != std::string::npos);
}

std::string renaming(const Symbol& symbol) { return fmt::format("{0} {0}.cube\n", symbol.name); }

}  // namespace

// Every product is computed or drained by one of the library's functions with these words in their names.
bool uses_cube(const fs::path& object) {
  return std::ranges::any_of(symbols_of(object), [](const Symbol& symbol) {
    return !symbol.defined && symbol.name.starts_with("_ZN5belay") &&
           std::ranges::any_of(std::array{"fractal", "drain_sums", "matmul", "conv3d", "convol"},
                               [&](const char* word) { return symbol.name.find(word) != std::string::npos; });
  });
}

void set_apart_cube_object(const fs::path& object, const fs::path& scratch) {
  std::string renamed;
  for (const Symbol& symbol : symbols_of(object)) {
    if (symbol.is_inline_function()) renamed += renaming(symbol);
  }
  write_file(scratch / "renamed", renamed);
  run_checked({llvm_tool("llvm-objcopy"), "--redefine-syms", scratch / "renamed", object});
}

void join_objects(const Unit& unit, const fs::path& vector, const fs::path& cube, const fs::path& output) {
  const std::set<std::string_view> prototypes = device_prototypes(unit);
  std::string renamed;
  std::string weakened;
  for (const Symbol& symbol : symbols_of(cube)) {
    const bool device_function_elsewhere = !symbol.defined && std::ranges::any_of(prototypes, [&](auto name) {
      return mangles(symbol.name, name);
    });
    if (symbol.is_shared_function() || symbol.names_group() || device_function_elsewhere) {
      renamed += renaming(symbol);
    } else if (symbol.defined && symbol.binding == "GLOBAL") {
      weakened += symbol.name + "\n";
    }
  }
  const fs::path scratch = cube.parent_path();
  write_file(scratch / "renamed", renamed);
  write_file(scratch / "weakened", weakened);
  run_checked({llvm_tool("llvm-objcopy"), "--redefine-syms", scratch / "renamed", "--weaken-symbols",
               scratch / "weakened", "--wildcard", "--remove-section=*.init_array*",
               "--remove-section=*.fini_array*", cube});
  run_checked({llvm_tool("ld.lld"), "--relocatable", vector, cube, "-o", output});
}

}  // namespace belay
