#include "operator/registry.h"

#include <dlfcn.h>

#include <algorithm>
#include <deque>
#include <mutex>

namespace belay {
namespace {

namespace fs = std::filesystem;

struct RegisteredType {
  OperatorDefinition (*define)(const char*) = nullptr;
  std::vector<UnitDefinition (*)()> units;
  std::deque<OperatorFunctions> functions;
};

struct Package {
  PackageId id;
  std::map<std::string, RegisteredType, std::less<>> types;
  TilingRecords records;
  std::vector<std::string_view> bundles;
};

std::mutex registry_mutex;

// Never destroyed: streams may still run operators while the process exits.
std::deque<Package>& packages() {
  static auto& all = *new std::deque<Package>;
  return all;
}

// Runs `use` on the package's record, under the lock.
template <class Use>
decltype(auto) with_package(const PackageId& id, const Use& use) {
  const std::lock_guard lock(registry_mutex);
  const auto found = std::ranges::find(packages(), id, &Package::id);
  return use(found != packages().end() ? *found : packages().emplace_back(Package{id}));
}

RegisteredType copy_of(const PackageId& id, std::string_view type) {
  return with_package(id, [type](const Package& package) {
    const auto found = package.types.find(type);
    return found != package.types.end() ? found->second : RegisteredType{};
  });
}

// The same sources are often linked into two libraries, so what is there already stays.
void merge(OperatorFunctions& into, const OperatorFunctions& more) {
  const auto fill = [&](auto... members) {
    ((into.*members = into.*members ? into.*members : more.*members), ...);
  };
  using F = OperatorFunctions;
  fill(&F::infer_shape, &F::infer_shape_range, &F::infer_datatype, &F::tiling, &F::max_tiling_data_size,
       &F::tiling_parse, &F::untyped_tiling_parse, &F::make_compile_info, &F::fused, &F::fuses);
  into.needed_inputs |= more.needed_inputs;
  into.computed_outputs |= more.computed_outputs;
  if (into.private_attributes.empty()) into.private_attributes = more.private_attributes;
}

OperatorDefinition merged(const RegisteredType& registered, std::string_view type) {
  OperatorDefinition definition;
  if (registered.define) definition = registered.define(std::string(type).c_str());
  for (const OperatorFunctions& functions : registered.functions) merge(definition.functions, functions);
  // After AddConfig's, which take precedence.
  for (const auto& define : registered.units) definition.units.push_back(define());
  // Some operators name their ports in a chip's configuration alone.
  if (definition.inputs.empty() && definition.outputs.empty() && !definition.units.empty()) {
    definition.inputs = definition.units.front().inputs;
    definition.outputs = definition.units.front().outputs;
  }
  return definition;
}

}  // namespace

PackageId package_of_library(const fs::path& library) {
  std::error_code ignored;
  const fs::path real = fs::weakly_canonical(fs::absolute(library, ignored), ignored);
  for (fs::path folder = real.parent_path(); folder.has_relative_path(); folder = folder.parent_path()) {
    const fs::path name = folder.filename();
    const bool is_part = name == "op_api" || name == "op_proto" || name == "op_impl";
    if (is_part && fs::exists(folder.parent_path() / "version.info", ignored)) return folder.parent_path();
  }
  return real;
}

PackageId package_at(const void* address) {
  Dl_info library;
  const bool is_known = dladdr(address, &library) != 0 && library.dli_fname != nullptr;
  return package_of_library(is_known ? library.dli_fname : "/proc/self/exe");
}

bool register_definition(const char* type, OperatorDefinition (*define)(const char*)) {
  with_package(package_at(type), [&](Package& package) { package.types[type].define = define; });
  return true;
}

bool register_unit(const char* type, UnitDefinition (*define)()) {
  with_package(package_at(type), [&](Package& package) { package.types[type].units.push_back(define); });
  return true;
}

OperatorFunctions& register_functions(const char* type) {
  return *with_package(package_at(type),
                       [&](Package& package) { return &package.types[type].functions.emplace_back(); });
}

bool register_tiling_record(const char* name, TilingRecordFactory factory) {
  with_package(package_at(name), [&](Package& package) { package.records.emplace(name, factory); });
  return true;
}

bool register_kernel_bundle(const char* bytes, size_t size) {
  with_package(package_at(bytes), [&](Package& package) { package.bundles.emplace_back(bytes, size); });
  return true;
}

std::vector<PackageId> registered_packages() {
  const std::lock_guard lock(registry_mutex);
  std::vector<PackageId> ids;
  for (const Package& package : packages()) {
    if (!package.id.empty()) ids.push_back(package.id);
  }
  return ids;
}

std::vector<std::string> defined_types(const PackageId& id) {
  return with_package(id, [](const Package& package) {
    std::vector<std::string> types;
    for (const auto& [type, registered] : package.types) {
      if (registered.define) types.push_back(type);
    }
    return types;
  });
}

std::optional<OperatorDefinition> registered_definition(const PackageId& package, std::string_view type) {
  const RegisteredType registered = copy_of(package, type);
  if (!registered.define) return std::nullopt;
  return merged(registered, type);
}

std::optional<OperatorFunctions> registered_functions(const PackageId& package, std::string_view type) {
  const RegisteredType registered = copy_of(package, type);
  if (!registered.define && registered.functions.empty()) return std::nullopt;
  return merged(registered, type).functions;
}

TilingRecords registered_tiling_records(const PackageId& id) {
  return with_package(id, [](const Package& package) { return package.records; });
}

std::vector<std::string_view> registered_kernel_bundles(const PackageId& id) {
  return with_package(id, [](const Package& package) { return package.bundles; });
}

}  // namespace belay
