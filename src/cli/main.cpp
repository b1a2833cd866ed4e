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

constexpr char kExamples[] = R"(Examples:
  belay run add.asc         Compile and run one file
  belay run -- ./run.sh     Run a project's own script, with checks
  belay new my_op           Start an operator package
  belay test my_op          Compare it with its reference

`belay COMMAND --help` lists a command's options.)";

class Formatter : public CLI::Formatter {
 public:
  Formatter() {
    enable_footer_formatting(false);
    label("SUBCOMMAND", "COMMAND");
  }

  // The descriptions say more than CLI11's types would.
  std::string make_option_opts(const CLI::Option* option) const override {
    const std::string type = option->get_type_name();
    return option->get_positional() || option->get_expected_max() == 0 ? ""
                                                                       : " " + type.substr(0, type.find(':'));
  }
};

std::string usage_error(const CLI::App* app, const CLI::Error& error) {
  if (app->get_subcommands().empty() && !app->remaining().empty()) {
    return fmt::format("belay: error: '{}' is not a command or an option\n\n{}", app->remaining()[0],
                       app->help());
  }
  const std::string command =
      app->get_subcommands().empty() ? "belay" : "belay " + app->get_subcommands()[0]->get_name();
  return fmt::format("belay: error: {}\n`{} --help` shows the usage.\n", error.what(), command);
}

int run(int argc, char** argv) {
  CLI::App app("Builds, runs and checks Ascend C operators on this computer's CPU.", "belay");
  app.set_version_flag("--version", "belay " BELAY_VERSION);
  app.require_subcommand(0, 1)->formatter(std::make_shared<Formatter>())->failure_message(usage_error);
  std::map<const CLI::App*, Subcommand::Action> actions;
  for (const auto& [name, subcommand] : subcommands()) {
    CLI::App* parser = app.add_subcommand(name, subcommand->summary)->group("COMMANDS");
    actions[parser] = subcommand->define(*parser);
  }
  app.footer(kExamples);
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
