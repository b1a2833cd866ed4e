// The compiler that Ascend C projects call by name.

#include <unistd.h>

#include <algorithm>

#include "cli/exit_status.h"
#include "compiler/driver.h"
#include "compiler/toolkit.h"

namespace {

constexpr char kUsage[] = R"(Usage: bisheng [OPTIONS] FILE...

Compiles Ascend C for Belay. Files named .asc, or given after -x asc, may hold kernels and launches.

  --npu-arch=ARCH        dav-2201 (Atlas A2 and A3) or dav-3510 (Ascend 950)
  --npu-soc=NAME         A chip, such as Ascend910B1, in place of --npu-arch
  --enable-simt          Kernels are SIMT kernels
  --run-mode=MODE        npu, sim, or cpu, which defines ASCENDC_CPU_DEBUG
  --cce-auto-sync=off    Check kernels as if the compiler inserted no synchronisation
  -c, -dc                Make an object; with -dc, device functions link across files
  -shared, -lib          Make a shared or a static library

Other --cce-* options are accepted and have no effect. Everything else goes to clang.
)";

int run(belay::Command arguments) {
  const auto has = [&](std::string_view option) { return std::ranges::count(arguments, option) != 0; };
  if (has("--help") || has("-help")) {
    fmt::print("{}", kUsage);
    return 0;
  }
  if (has("--version")) {
    fmt::print("bisheng (Belay {})\n{}", BELAY_VERSION,
               belay::run_checked({belay::llvm_tool("clang++"), "--version"}));
    return 0;
  }
  if (isatty(STDERR_FILENO)) arguments.insert(arguments.begin(), "-fcolor-diagnostics");
  return belay::run_driver(belay::parse_invocation(arguments));
}

}  // namespace

int main(int argc, char** argv) {
  return belay::exit_status_of("bisheng", [&] { return run({argv + 1, argv + argc}); });
}
