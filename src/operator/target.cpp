#include "operator/target.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <unordered_map>

#include "opdev/platform.h"
#include "operator/names.h"
#include "operator/packages.h"
#include "runtime/platform.h"
#include "support/settings.h"

namespace belay {
namespace {

using Ports = std::vector<PortDefinition>;

PortDefinition* port_named(Ports& ports, const ge::AscendString& name) {
  const auto port = std::ranges::find(ports, name, &PortDefinition::name);
  return port == ports.end() ? nullptr : &*port;
}

void override_ports(Ports& ports, const Ports& overrides) {
  for (const PortDefinition& given : overrides) {
    PortDefinition* port = port_named(ports, given.name);
    if (port == nullptr) continue;
    const PortDefinition general = std::exchange(*port, given);
    if (given.dtypes.empty()) port->dtypes = general.dtypes;
    if (given.formats.empty()) port->formats = general.formats;
    port->presence = given.presence == Presence::Required ? general.presence : given.presence;
    port->value_is_needed |= general.value_is_needed;
    port->shape_is_computed |= general.shape_is_computed;
  }
}

// Applies Follow, and the flags that IMPL_OP sets by position.
void complete_ports(Ports& inputs, Ports& outputs, const OperatorFunctions& functions) {
  for (Ports* side : {&inputs, &outputs}) {
    for (PortDefinition& port : *side) {
      if (const PortDefinition* leader = port_named(inputs, port.dtype_from)) {
        port.dtypes = leader->dtypes;
        port.dtypes_are_free = leader->dtypes_are_free;
      }
      if (const PortDefinition* leader = port_named(inputs, port.format_from)) {
        port.formats = leader->formats;
        port.formats_are_free = leader->formats_are_free;
      }
    }
  }
  for (size_t i = 0; i < 64; ++i) {
    if (i < inputs.size() && (functions.needed_inputs >> i & 1)) inputs[i].value_is_needed = true;
    if (i < outputs.size() && (functions.computed_outputs >> i & 1)) outputs[i].shape_is_computed = true;
  }
}

// The unit is empty if none suits.
std::pair<std::string, const Chip&> choose_unit(const std::vector<std::string>& units) {
  const Chip& current = current_chip();
  auto unit = std::ranges::find_if(units, [&](const std::string& name) {
    const Chip* chip = chip_of_unit(name);
    return chip != nullptr && std::string_view(chip->family) == current.family;
  });
  if (unit == units.end() && !settings().soc) unit = std::ranges::find_if(units, chip_of_unit);
  if (unit == units.end()) return {"", current};
  return {*unit, chip_for(chip_of_unit(*unit)->arch)};
}

// Never destroyed: streams may still run operators while the process exits.
struct Known {
  std::mutex mutex;
  std::map<std::pair<PackageId, std::string>, OperatorType> by_package;
  std::map<std::string, const OperatorType*, std::less<>> by_name;
  std::unordered_map<const char*, const OperatorType*> by_literal;
};
Known& known() {
  static auto& all = *new Known;
  return all;
}

const OperatorType* type_in(const PackageId& package, const char* type) {
  std::optional<OperatorDefinition> definition = registered_definition(package, type);
  if (!definition) return nullptr;
  return &known().by_package.try_emplace({package, type}, package, std::move(*definition)).first->second;
}

}  // namespace

OperatorType::OperatorType(PackageId package, OperatorDefinition definition)
    : package_(std::move(package)), definition_(std::move(definition)) {
  try {
    units_ = bundled_units(package_);
  } catch (const Error& error) {
    throw StatusError(kNoKernel, "the package {} cannot be used: {}", package_.string(), error.what());
  }
  if (units_.empty()) {
    for (const UnitDefinition& unit : definition_.units) units_.push_back(lower_case(unit.unit.GetString()));
  }
}

Target& OperatorType::target() const {
  const Chip& current = current_chip();
  if (const Chosen* latest = latest_.load(); latest && latest->current == &current) return *latest->target;

  const auto [unit, chip] = choose_unit(units_);
  const std::lock_guard lock(mutex_);
  latest_ = &chosen_.emplace_back(Chosen{&current, make_target(chip, unit)});
  return *chosen_.back().target;
}

std::unique_ptr<Target> OperatorType::make_target(const Chip& chip, const std::string& unit) const {
  const std::string name = snake_case(definition_.type.GetString());
  auto target = std::make_unique<Target>(definition_, package_, chip, unit, definition_.inputs,
                                         definition_.outputs, name, name);
  target->platform.use_chip(chip.name);
  const auto own = std::ranges::find(
      definition_.units, unit, [](const UnitDefinition& one) { return lower_case(one.unit.GetString()); });
  if (own != definition_.units.end()) {
    override_ports(target->inputs, own->inputs);
    override_ports(target->outputs, own->outputs);
    if (own->settings.contains("opInterface.value"))
      target->entry = own->settings.at("opInterface.value").GetString();
    if (own->settings.contains("opFile.value")) target->stem = own->settings.at("opFile.value").GetString();
  }
  complete_ports(target->inputs, target->outputs, definition_.functions);
  for (const Ports* side : {&target->inputs, &target->outputs}) {
    for (const PortDefinition& port : *side) {
      target->combinations = std::max({target->combinations, port.dtypes_are_free ? 0 : port.dtypes.size(),
                                       port.formats_are_free ? 0 : port.formats.size()});
    }
  }
  return target;
}

const Chip* chip_of_unit(const std::string& unit) {
  try {
    return &find_chip(unit.c_str());
  } catch (const Error&) {
    return nullptr;
  }
}

const Chip& chip_of_package_at(const void* address) {
  return choose_unit(bundled_units(package_at(address))).second;
}

const OperatorType* look_up_operator(const char* type) {
  const std::lock_guard lock(known().mutex);
  if (const auto found = known().by_name.find(type); found != known().by_name.end()) return found->second;
  for (const PackageId& package : search_packages().order) {
    if (const OperatorType* found = type_in(package, type)) return known().by_name[type] = found;
  }
  return nullptr;
}

const OperatorType& find_operator(const char* type) {
  if (const OperatorType* found = look_up_operator(type)) return *found;
  const PackageSearch search = search_packages();
  std::string searched;
  for (const PackageId& package : search.order) searched += "\n  searched " + package.string();
  throw StatusError(kNoKernel, "no installed package defines the operator {}{}{}", type, searched,
                    search.refusals);
}

const OperatorType& find_own_operator(const char* type) {
  {
    const std::lock_guard lock(known().mutex);
    const OperatorType*& own = known().by_literal[type];
    if (own == nullptr) {
      const PackageId package = package_at(type);
      own = type_in(std::filesystem::is_directory(package) ? load_package(package) : package, type);
    }
    if (own != nullptr) return *own;
  }
  return find_operator(type);
}

std::optional<OperatorFunctions> find_functions(std::string_view type) {
  for (const PackageId& package : registered_packages()) {
    if (auto functions = registered_functions(package, type)) return functions;
  }
  return std::nullopt;
}

const OperatorDefinition& definition_of(const OperatorType& type) { return type.definition(); }

bool needs_values(const OperatorType& type) {
  return std::ranges::any_of(type.target().inputs, &PortDefinition::value_is_needed);
}

}  // namespace belay
