#include "support/process.h"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <memory>

#include "support/error.h"

namespace belay {
namespace {

constexpr int kKilledBySignal = 128;

// With `output` negative, the child shares this process's standard streams.
int run(const Command& command, int output) {
  std::vector<char*> arguments;
  for (const std::string& argument : command) arguments.push_back(const_cast<char*>(argument.c_str()));
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (output >= 0) {
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
  }
  pid_t child = 0;
  const int error = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw Error("cannot run '{}': {}", command[0], std::strerror(error));

  int status = 0;
  while (waitpid(child, &status, 0) < 0) {
    if (errno != EINTR) throw Error("lost track of '{}': {}", command[0], std::strerror(errno));
  }
  return WIFSIGNALED(status) ? kKilledBySignal + WTERMSIG(status) : WEXITSTATUS(status);
}

}  // namespace

int run_attached(const Command& command) { return run(command, -1); }

Finished run_captured(const Command& command) {
  const std::unique_ptr<FILE, int (*)(FILE*)> output(std::tmpfile(), std::fclose);
  if (!output) throw Error("cannot make a temporary file: {}", std::strerror(errno));
  const int descriptor = fileno(output.get());
  Finished finished{run(command, descriptor), std::string(lseek(descriptor, 0, SEEK_END), '\0')};
  std::rewind(output.get());
  finished.output.resize(std::fread(finished.output.data(), 1, finished.output.size(), output.get()));
  return finished;
}

std::string run_checked(const Command& command) {
  Finished finished = run_captured(command);
  if (finished.status == 0) return std::move(finished.output);
  if (finished.output.empty()) throw Error("'{}' failed with status {}", command[0], finished.status);
  throw ToolFailure("{}", finished.output);
}

}  // namespace belay
