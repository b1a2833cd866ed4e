#include "operator/packages.h"

#include <dlfcn.h>
#include <sys/utsname.h>

#include <algorithm>
#include <mutex>
#include <set>
#include <sstream>

#include "compiler/toolkit.h"
#include "support/error.h"
#include "support/files.h"
#include "support/settings.h"

namespace belay {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFormatKey = "belay_package_format";

std::vector<std::string> split(const std::string& text, char separator) {
  constexpr const char* kBlanks = " \t\r\xEF\xBB\xBF";  // With the bytes of a byte order mark.
  std::vector<std::string> parts;
  std::istringstream stream(text);
  for (std::string part; std::getline(stream, part, separator);) {
    part.erase(0, part.find_first_not_of(kBlanks));
    part.erase(part.find_last_not_of(" \t\r") + 1);
    if (!part.empty()) parts.push_back(part);
  }
  return parts;
}

// From a file of KEY=VALUE lines.
std::optional<std::string> setting_in(const fs::path& file, std::string_view key) {
  if (!fs::exists(file)) return std::nullopt;
  for (const std::string& line : split(read_file(file), '\n')) {
    const std::vector<std::string> sides = split(line, '=');
    if (sides.size() == 2 && sides[0] == key) return sides[1];
  }
  return std::nullopt;
}

void check_format(const fs::path& tree) {
  const std::optional<std::string> format = setting_in(tree / "version.info", kFormatKey);
  if (!format) {
    throw Error(
        "the package {} was not built by Belay. One built by CANN holds code for the card: build it again "
        "from its sources",
        tree.string());
  }
  if (*format != std::to_string(kPackageFormat)) {
    throw Error("the package {} has format {}, and this Belay reads format {}: build it again", tree.string(),
                *format, kPackageFormat);
  }
}

std::vector<fs::path> installed_packages() {
  std::vector<fs::path> folders;
  for (const std::string& entry : split(environment_variable("ASCEND_CUSTOM_OPP_PATH").value_or(""), ':')) {
    folders.emplace_back(entry);
  }
  // As in CANN, bare libraries come before vendor trees.
  std::ranges::stable_partition(
      folders, [](const fs::path& folder) { return fs::exists(folder / "libcust_opapi.so"); });
  for (const std::string& vendor : vendor_priorities(vendors_folder()))
    folders.push_back(vendors_folder() / vendor);
  std::erase_if(folders, [](const fs::path& folder) { return !fs::is_directory(folder); });
  return folders;
}

fs::path libraries_folder() {
  utsname host;
  uname(&host);
  return fs::path("lib/linux") / host.machine;
}

void warn_once(const std::string& message) {
  static std::mutex mutex;
  static auto& given = *new std::set<std::string>;
  const std::lock_guard lock(mutex);
  if (given.insert(message).second) fmt::print(stderr, "belay: warning: {}\n", message);
}

}  // namespace

std::string version_info() { return fmt::format("{}={}\n", kFormatKey, kPackageFormat); }

std::vector<std::string> vendor_priorities(const fs::path& vendors) {
  return split(setting_in(vendors / "config.ini", "load_priority").value_or(""), ',');
}

fs::path vendors_folder() {
  return fs::path(environment_variable("ASCEND_OPP_PATH").value_or(toolkit_root() / "opp")) / "vendors";
}

fs::path tiling_library_path() {
  return "op_impl/ai_core/tbe/op_tiling" / libraries_folder() / "libcust_opmaster_rt2.0.so";
}

PackageId load_library(const fs::path& library) {
  if (dlopen(fs::absolute(library).c_str(), RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE) == nullptr) {
    throw Error("cannot load {}: {}", library.string(), dlerror());
  }
  return package_of_library(library);
}

PackageId load_package(const fs::path& folder) {
  if (fs::exists(folder / "libcust_opapi.so")) return load_library(folder / "libcust_opapi.so");
  const fs::path custom_operators = folder / "op_graph" / libraries_folder();
  if (fs::is_directory(custom_operators)) {
    for (const fs::path& library : fs::directory_iterator(custom_operators)) {
      if (library.extension() == ".so") load_library(library);
    }
    if (!fs::exists(folder / "version.info")) return fs::canonical(folder);
  }
  check_format(folder);
  for (const fs::path& library : {folder / tiling_library_path(),
                                  folder / "op_proto" / libraries_folder() / "libcust_opsproto_rt2.0.so",
                                  folder / "op_api/lib/libcust_opapi.so"}) {
    if (fs::exists(library)) load_library(library);
  }
  return fs::canonical(folder);
}

PackageSearch search_packages() {
  PackageSearch search;
  const auto add = [&search](PackageId (*load)(const fs::path&), const fs::path& path) {
    try {
      search.order.push_back(load(path));
    } catch (const Error& refusal) {
      warn_once(refusal.what());
      search.refusals += fmt::format("\n  {}", refusal.what());
    }
  };
  for (const fs::path& folder : installed_packages()) add(load_package, folder);
  if (const fs::path built_in = toolkit_root() / "lib64/libopapi.so"; fs::exists(built_in))
    add(load_library, built_in);

  std::vector<PackageId> linked = registered_packages();
  std::erase_if(linked, [&](const PackageId& id) { return std::ranges::count(search.order, id) != 0; });
  search.order.insert(search.order.begin(), linked.begin(), linked.end());
  return search;
}

}  // namespace belay
