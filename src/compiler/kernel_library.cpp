#include "compiler/kernel_library.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>

#include "belay/runtime/kernel_export.h"
#include "compiler/compile.h"
#include "compiler/generated_source.h"

namespace belay {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kRequestedKernel = "entry";

// The card has no C library, so a kernel may be called abs or exp.
bool is_c_library_function(const std::string& name) {
  static void* const math_and_libc = dlopen(LIBM_SO, RTLD_LAZY);
  const bool has_no_symbol = name == "signbit" || name == "isfinite" || name == "isnormal";
  return has_no_symbol || dlsym(math_and_libc, name.c_str()) != nullptr;
}

Unit unit_of(const KernelRequest& request, const CompileOptions& options) {
  const auto layout = layout_of_kernel_type(request.kernel_type);
  if (!layout && !request.kernel_type.empty())
    throw Error("unsupported kernel type '{}'", request.kernel_type);
  const std::string source = request.source.empty() ? "" : include_line(request.source);
  RewriteOptions rewrite{.tiling_key = request.tiling_key, .layout = layout};
  std::string entry = request.entry;
  if (const std::string name = entry.substr(0, entry.find('<')); is_c_library_function(name)) {
    rewrite.renamed_kernel = name;
    entry.insert(name.size(), kRenamedKernelSuffix);
  }
  return Unit(generated_source(request.prelude + "\n" + source + export_lines(kRequestedKernel, entry)),
              options, rewrite);
}

fs::path build_library(const Unit& unit, const CompileOptions& options) {
  // Variants of one kernel define the same names, and each must call its own.
  return build_cached(unit, options, {"-shared", "-Wl,-Bsymbolic,--no-undefined"}).file;
}

}  // namespace

fs::path compile_kernel(const KernelRequest& request) {
  const CompileOptions options = parse_invocation(request.options).compile;
  return build_library(unit_of(request, options), options);
}

void check_kernel(const KernelRequest& request) {
  const CompileOptions options = parse_invocation(request.options).compile;
  check_syntax(unit_of(request, options), options);
}

fs::path compile_binary(const fs::path& source, const Command& instances, const Command& arguments) {
  const CompileOptions options = parse_invocation(arguments).compile;
  std::map<std::string, std::string> functions;
  for (const KernelDefinition& kernel : list_kernels(source, options))
    functions[kernel.name] = kernel.scope + kernel.name;
  for (const std::string& instance : instances) functions[instance] = instance;
  std::string text = include_line(source);
  for (const auto& [name, function] : functions) text += export_lines(name, function);
  return build_library(Unit(generated_source(text), options), options);
}

Kernel load_kernel(const fs::path& library) { return KernelBinary(library).find(kRequestedKernel).kernel; }

KernelBinary::KernelBinary(const fs::path& library)
    : handle_(dlopen(fs::absolute(library).c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr)
    throw Error("this is not a kernel binary that Belay built on this kind of machine: {}", dlerror());
}

ExportedKernel KernelBinary::find(std::string_view name) const {
  void* describe = dlsym(handle_, exported_symbol(name).c_str());
  if (describe == nullptr) throw Error("the binary has no kernel named '{}'", name);
  ExportedKernel exported;
  reinterpret_cast<void (*)(ExportedKernel*)>(describe)(&exported);
  return exported;
}

}  // namespace belay
