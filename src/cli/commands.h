#pragma once

#include <CLI/CLI.hpp>
#include <functional>

namespace belay {

// Adds a subcommand to `belay`. Define one at namespace scope.
struct Subcommand {
  // Runs once the options are parsed, and returns the exit status. It may throw an Error.
  using Action = std::function<int()>;

  // `define` adds the options.
  Subcommand(const char* name, const char* summary, Action (*define)(CLI::App&));

  const char* name;
  const char* summary;
  Action (*define)(CLI::App&);
};

}  // namespace belay
