#include "compiler/kernel_library.h"

#include <dlfcn.h>

#include "compiler/cache.h"
#include "compiler/compile.h"
#include "support/error.h"
#include "support/files.h"

namespace belay {
namespace {

namespace fs = std::filesystem;

// The request as a translation unit: its prelude, its source, and a function that describes the kernel.
struct WrappedKernel {
  explicit WrappedKernel(const KernelRequest& request)
      : invocation(parse_invocation(request.options)),
        unit(wrapper(request), invocation.compile, rewrite_options(request)) {}

  static fs::path wrapper(const KernelRequest& request) {
    const std::string source = fs::absolute(request.source);
    if (source.find_first_of("\"\n") != std::string::npos) {
      throw Error("'{}': the path of a kernel cannot hold a quote or a line break", source);
    }
    const std::string text =
        fmt::format("{}\n{}\nBELAY_EXPORT_KERNEL({})\n", request.prelude,
                    request.source.empty() ? "" : "#include \"" + source + "\"", request.entry);
    const fs::path folder = cached_folder({"kernel source", text}, [&](const fs::path& into) {
      write_file(into / "kernel.asc", text);
      return std::vector<fs::path>();
    });
    return folder / "kernel.asc";
  }

  static RewriteOptions rewrite_options(const KernelRequest& request) {
    const auto layout = layout_of_kernel_type(request.kernel_type);
    if (!layout && !request.kernel_type.empty())
      throw Error("unsupported kernel type '{}'", request.kernel_type);
    return {.tiling_key = request.tiling_key, .layout = layout};
  }

  Invocation invocation;
  Unit unit;
};

}  // namespace

fs::path compile_kernel(const KernelRequest& request) {
  const WrappedKernel kernel(request);
  // Variants of one kernel define the same names, and each must call its own.
  return build_cached(kernel.unit, kernel.invocation.compile, {"-shared", "-Wl,-Bsymbolic,--no-undefined"})
      .file;
}

void check_kernel(const KernelRequest& request) {
  const WrappedKernel kernel(request);
  check_syntax(kernel.unit, kernel.invocation.compile);
}

Kernel load_kernel(const fs::path& library) {
  void* handle = dlopen(library.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* describe = handle != nullptr ? dlsym(handle, "belay_describe_kernel") : nullptr;
  if (describe == nullptr) throw Error("cannot load a kernel: {}", dlerror());
  Kernel kernel;
  reinterpret_cast<void (*)(Kernel*)>(describe)(&kernel);
  return kernel;
}

}  // namespace belay
