// `belay new` and `belay test`.

#include <unistd.h>

#include <cstring>

#include "cli/commands.h"
#include "operator/packaging/scaffold.h"
#include "support/process.h"
#include "support/settings.h"
#include "support/toolkit_paths.h"

namespace belay {
namespace {

Subcommand::Action define_new(CLI::App& app) {
  const auto folder = std::make_shared<std::string>();
  const auto kind = std::make_shared<std::string>("elementwise");
  app.add_option("name", *folder, "The folder to make. Its name is the operator's: scaled_add or ScaledAdd")
      ->required();
  app.add_option("--kind", *kind, "elementwise (the default), whose inputs have one shape, or broadcast")
      ->type_name("KIND")
      ->check(CLI::IsMember({"elementwise", "broadcast"}));
  return [folder, kind] {
    const std::string type = write_new_package(*folder, *kind);
    fmt::print("Wrote the operator {} into {}. `belay test` on that folder verifies it.\n", type, *folder);
    return 0;
  };
}

// A reference may import the user's own libraries, so their Python comes before the toolkit's.
std::string find_python() {
  for (const std::string& python : {std::string("python3"), llvm_tool("python3")}) {
    try {
      run_checked({python, "-c", "import ml_dtypes, numpy, sys; assert sys.version_info >= (3, 10)"});
      return python;
    } catch (const Error&) {
      continue;
    }
  }
  throw Error("`belay test` needs python3, 3.10 or later, with numpy and ml_dtypes");
}

int run_test_driver(const Command& arguments) {
  std::string path = toolkit_root() / "python";
  if (const auto more = environment_variable("PYTHONPATH")) path += ":" + *more;
  setenv("PYTHONPATH", path.c_str(), 1);
  setenv("PYTHONSAFEPATH", "1", 1);
  setenv("BELAY_COMMAND", (toolkit_root() / "bin/belay").c_str(), 1);
  Command command = {find_python(), "-B", "-m", "belay_test"};
  append(command, arguments);
  // In this process's place, so that a signal reaches the driver.
  std::vector<char*> words;
  for (std::string& word : command) words.push_back(word.data());
  words.push_back(nullptr);
  execvp(words[0], words.data());
  throw Error("cannot run {}: {}", command[0], std::strerror(errno));
}

// References are written with NumPy, so the driver is Python, and reads its own options.
Subcommand::Action define_test(CLI::App& app) {
  app.prefix_command()->set_help_flag();
  return [&app] { return run_test_driver(app.remaining()); };
}

const Subcommand kNew("new", "Start an operator package that builds and passes its tests", define_new);
const Subcommand kTest("test", "Build a package and compare it with its reference.py", define_test);

}  // namespace
}  // namespace belay
