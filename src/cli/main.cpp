#include <map>

#include "cli/commands.h"
#include "cli/exit_status.h"

namespace belay {
namespace {

constexpr int kBadUsage = 2;

std::map<std::string, const Subcommand*>& subcommands() {
  static std::map<std::string, const Subcommand*> by_name;
  return by_name;
}

int run(int argc, char** argv) {
  CLI::App app("Builds, runs and checks Ascend C operators on this computer's CPU.", "belay");
  app.set_version_flag("--version", "belay " BELAY_VERSION);
  app.require_subcommand(0, 1);
  std::map<const CLI::App*, Subcommand::Action> actions;
  for (const auto& [name, subcommand] : subcommands()) {
    CLI::App* parser = app.add_subcommand(name, subcommand->summary);
    actions[parser] = subcommand->define(*parser);
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : kBadUsage;
  }
  if (!app.get_subcommands().empty()) return actions.at(app.get_subcommands().front())();
  fmt::print(stderr, "{}", app.help());
  return kBadUsage;
}

}  // namespace

Subcommand::Subcommand(const char* name, const char* summary, Action (*define)(CLI::App&))
    : name(name), summary(summary), define(define) {
  subcommands()[name] = this;
}

}  // namespace belay

int main(int argc, char** argv) {
  return belay::exit_status_of("belay", [&] { return belay::run(argc, argv); });
}
