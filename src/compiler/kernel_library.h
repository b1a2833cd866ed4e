#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "belay/device/kernel.h"

namespace belay {

struct ExportedKernel;

// One kernel of a source file, as an operator package or the run-time compiler asks for it.
struct KernelRequest {
  std::filesystem::path source;  // Empty if `prelude` is the whole text.
  // The __global__ function, with its template arguments if it has any: "add<1, float>".
  std::string entry;
  // Options of bisheng, --npu-arch among them.
  std::vector<std::string> options;
  // Source text that is compiled before `source`.
  std::string prelude;
  // Chooses among the source's KERNEL_TASK_TYPE lines.
  std::optional<uint64_t> tiling_key;
  // A KERNEL_TYPE_* name that overrides what the source says, or empty.
  std::string kernel_type;
};

// Compiles the kernel into a shared object in the cache, unless it is there already, and returns its path.
// Throws an Error that holds the compiler's messages.
std::filesystem::path compile_kernel(const KernelRequest& request);

// Throws the same Error if the source does not compile, and generates no code.
void check_kernel(const KernelRequest& request);

// The same as compile_kernel, for all of the source's kernels that are not templates, each under its own
// name, and for `instances` of its templates, each under the text that is given.
std::filesystem::path compile_binary(const std::filesystem::path& source,
                                     const std::vector<std::string>& instances,
                                     const std::vector<std::string>& options);

// Loads what compile_kernel made, for the life of the process. The kernel's `arguments` are its parameters
// laid out as the members of a struct: for an operator, an array of pointers.
Kernel load_kernel(const std::filesystem::path& library);

// Loads what compile_binary or ascendc_fatbin_library made, for the life of the process.
class KernelBinary {
 public:
  explicit KernelBinary(const std::filesystem::path& library);
  ExportedKernel find(std::string_view name) const;

 private:
  void* handle_;
};

}  // namespace belay
