// op_build LIBRARY FOLDER [--compute_unit=LIST]: generates code from the OpDefs in a library.

#include <set>
#include <sstream>

#include "cli/exit_status.h"
#include "operator/names.h"
#include "operator/packages.h"
#include "operator/packaging/generated_code.h"
#include "support/settings.h"

namespace belay {
namespace {

int generate(std::span<char*> arguments) {
  if (arguments.size() < 2) throw Error("usage: op_build LIBRARY FOLDER [--compute_unit=LIST]");
  const std::vector<OperatorDefinition> definitions = definitions_in(load_library(arguments[0]));

  std::string list = environment_variable("OPS_PRODUCT_NAME").value_or("");
  for (const std::string_view option : arguments.subspan(2)) {
    if (option.starts_with("--compute_unit=")) list.append(";").append(option.substr(option.find('=') + 1));
  }
  std::set<std::string> units;
  std::istringstream names(lower_case(list));
  for (std::string unit; getline(names, unit, ';');) units.insert(unit);

  GeneratedFiles files = prototype_files(definitions);
  const std::string prefix =
      identifier("OPS_PROJECT_NAME", environment_variable("OPS_PROJECT_NAME").value_or("aclnn").c_str());
  for (const OperatorDefinition& definition : definitions) {
    if (environment_variable("OPS_ACLNN_GEN") != "0") files.merge(aclnn_files(definition, prefix));
    for (const UnitDefinition& unit : definition.units) units.insert(lower_case(unit.unit.GetString()));
  }
  units.erase("");
  for (const std::string& unit : units) files.merge(info_files(definitions, unit));
  write_generated(arguments[1], files);
  return 0;
}

}  // namespace
}  // namespace belay

int main(int argc, char** argv) {
  return belay::exit_status_of("op_build", [&] { return belay::generate({argv + 1, argv + argc}); });
}
