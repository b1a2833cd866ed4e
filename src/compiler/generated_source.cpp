#include "compiler/generated_source.h"

#include <fmt/ranges.h>

#include "compiler/cache.h"
#include "support/error.h"
#include "support/files.h"

namespace belay {
namespace {

namespace fs = std::filesystem;

bool is_scalar_word(std::string_view word) {
  static const std::set<std::string_view> words = {
      "const",   "volatile", "signed",  "unsigned", "bool",     "char",     "short",    "int",
      "long",    "float",    "double",  "std",      "::",       "size_t",   "int8_t",   "int16_t",
      "int32_t", "int64_t",  "uint8_t", "uint16_t", "uint32_t", "uint64_t", "uintptr_t"};
  return words.contains(word);
}

// The host does not see the kernel's own types, so it passes values of them by address.
std::string launcher_type(const std::string& type) {
  if (type.ends_with('*') || type.ends_with("restrict") || type.ends_with("restrict__") ||
      type.ends_with("* const")) {
    return "void*";
  }
  const Tokens words(type);
  for (size_t at = 0; at < words.end(); ++at) {
    if (!is_scalar_word(words.text(at))) return "const void*";
  }
  return type;
}

std::string launcher_signature(const KernelDefinition& kernel) {
  std::string text =
      fmt::format("extern \"C\" uint32_t aclrtlaunch_{}(uint32_t blocks, void* stream", kernel.name);
  for (size_t index = 0; index < kernel.parameter_types.size(); ++index) {
    text += fmt::format(", {} argument{}", launcher_type(kernel.parameter_types[index]), index);
  }
  return text + ")";
}

}  // namespace

fs::path generated_source(const std::string& text) {
  const fs::path folder = cached_folder({"generated source", text}, [&](const fs::path& into) {
    write_file(into / "generated.asc", text);
    return std::vector<fs::path>();
  });
  return folder / "generated.asc";
}

std::string include_line(const fs::path& file) {
  const std::string path = fs::absolute(file);
  if (path.find_first_of("\"\n") != std::string::npos) {
    throw Error("'{}': the path of a kernel's source cannot hold a quote or a line break", path);
  }
  return fmt::format("#include \"{}\"\n", path);
}

// The version is that of ExportedKernel. Hexadecimal lets a name hold template arguments.
std::string exported_symbol(std::string_view name) {
  const std::vector<uint8_t> bytes(name.begin(), name.end());
  return fmt::format("belay_v1_kernel_{:02x}", fmt::join(bytes, ""));
}

std::string export_lines(std::string_view name, std::string_view function) {
  return fmt::format(R"(#include <belay/runtime/kernel_export.h>
extern "C" __attribute__((visibility("default"))) void {0}(::belay::ExportedKernel* exported) {{
  *exported = ::belay::export_kernel<&{1} >(&{1});
}}
)",
                     exported_symbol(name), function);
}

std::string launcher_definition(const KernelDefinition& kernel) {
  std::string arguments;
  for (size_t index = 0; index < kernel.parameter_types.size(); ++index)
    arguments += fmt::format(", argument{}", index);
  return fmt::format("{} {{\n  return ::belay::launch_legacy(&::{}{}, blocks, stream{});\n}}\n",
                     launcher_signature(kernel), kernel.scope, kernel.name, arguments);
}

void write_launcher_header(const KernelDefinition& kernel, const fs::path& folder) {
  const std::string text = fmt::format(R"(#pragma once

#include <cstddef>
#include <cstdint>

#include <acl/acl_base.h>

#ifndef ACLRT_LAUNCH_KERNEL
#define ACLRT_LAUNCH_KERNEL(kernel) aclrtlaunch_##kernel
#endif

{};
)",
                                       launcher_signature(kernel));
  const fs::path header = folder / fmt::format("aclrtlaunch_{}.h", kernel.name);
  fs::create_directories(folder);
  // An unchanged header keeps its date, so that the host's code is not compiled again.
  if (!fs::exists(header) || read_file(header) != text) write_file(header, text);
}

}  // namespace belay
