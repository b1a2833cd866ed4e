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

// The tikicpulib package puts bisheng in front of every compile command of a project. Sources of targets that
// link it are kernel code; any other command runs as it is.
int run_in_place_of(const belay::Command& command) {
  constexpr std::string_view kMark = "-DBELAY_TIKICPULIB=";
  const auto mark = std::ranges::find_if(command, [&](const auto& word) { return word.starts_with(kMark); });
  if (mark == command.end() || command.back().ends_with(".c")) return belay::run_attached(command);
  // Tests count on the vendor's CPU mode for <cstring>.
  belay::Command arguments = {"--npu-soc=" + mark->substr(kMark.size()), "-xasc", "-include", "cstring",
                              "-Wno-unknown-warning-option"};
  // The compiler's name, and any launcher's, come before the first option.
  arguments.insert(arguments.end(),
                   std::ranges::find_if(command, [](const auto& word) { return word.starts_with('-'); }),
                   command.end());
  // The project's warnings were tuned to g++.
  arguments.emplace_back("-Wno-error");
  return belay::run_driver(belay::parse_invocation(arguments));
}

int run(belay::Command arguments) {
  if (!arguments.empty() && arguments[0] == "--belay-in-place-of")
    return run_in_place_of({arguments.begin() + 1, arguments.end()});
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
