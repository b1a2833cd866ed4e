#include "operator/packaging/install.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "compiler/toolkit.h"
#include "operator/kernel_variant.h"
#include "operator/names.h"
#include "operator/packages.h"
#include "operator/packaging/generated_code.h"
#include "support/files.h"

namespace belay {
namespace {

namespace fs = std::filesystem;

// Installs run one at a time, so that none loses another's entry in config.ini.
class FolderLock {
 public:
  explicit FolderLock(const fs::path& folder) : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (descriptor_ < 0 || flock(descriptor_, LOCK_EX) != 0)
      throw Error("cannot lock {}: {}", folder.string(), std::strerror(errno));
  }
  ~FolderLock() { close(descriptor_); }
  FolderLock(const FolderLock&) = delete;

 private:
  int descriptor_;
};

constexpr std::string_view kStagePrefix = ".installing";

// Afterwards `staged` holds the old package, if there was one.
void put_in_place(const fs::path& staged, const fs::path& place) {
  if (!fs::exists(place)) return fs::rename(staged, place);
  if (renameat2(AT_FDCWD, staged.c_str(), AT_FDCWD, place.c_str(), RENAME_EXCHANGE) == 0) return;
  if (errno != EINVAL) throw Error("cannot replace {}: {}", place.string(), std::strerror(errno));
  // Some file systems cannot exchange. There the old package waits beside its place for the moment between.
  const fs::path old = place.parent_path() / ("." + place.filename().string() + ".old");
  fs::remove_all(old);
  fs::rename(place, old);
  fs::rename(staged, place);
  fs::remove_all(old);
}

void put_first(const fs::path& vendors, const std::string& vendor) {
  std::vector<std::string> order = vendor_priorities(vendors);
  std::erase(order, vendor);
  order.insert(order.begin(), vendor);
  write_file(vendors / "config.ini", fmt::format("load_priority={}\n", fmt::join(order, ",")));
}

fs::path script(const char* name) { return toolkit_root() / "cmake/packages" / name; }

}  // namespace

std::string checked_vendor_name(std::string name) {
  const auto is_allowed = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '-' || c == '.'; };
  if (name.empty() || !std::ranges::all_of(name, is_allowed) || name[0] == '.' || name[0] == '-' ||
      name == "config.ini") {
    throw Error("{:?} cannot be a vendor's name: use letters, digits, '_', and after those '-' and '.'",
                name);
  }
  return name;
}

void check_package(const PackageId& package) {
  for (const OperatorDefinition& definition : definitions_in(package)) {
    const OperatorType type(package, definition);
    std::set<Arch> checked;
    for (const std::string& unit : type.units()) {
      const Chip* chip = chip_of_unit(unit);
      if (chip == nullptr || !checked.insert(chip->arch).second) continue;
      try {
        check_first_variant(*type.make_target(*chip, unit));
      } catch (const Error& error) {
        const std::string message =
            fmt::format("the kernel of {} does not compile for {}:\n{}", definition.type, unit, error.what());
        const auto is_for_arch = [&](const UnitDefinition& named) {
          const Chip* its_chip = chip_of_unit(named.unit.GetString());
          return its_chip != nullptr && its_chip->arch == chip->arch;
        };
        if (std::ranges::any_of(definition.units, is_for_arch)) throw Error("{}", message);
        fmt::print(stderr, "belay: warning: its OpDef does not name that chip, and {}\n", message);
      }
    }
  }
}

void write_installer(const fs::path& tree, const fs::path& installer) {
  const TemporaryFolder scratch;
  const fs::path archive = scratch.path() / "tree.tar.gz";
  run_checked({"tar", "-czf", archive, "-C", tree.parent_path(), checked_vendor_name(tree.filename())});
  fs::create_directories(fs::absolute(installer).parent_path());
  write_file(installer, read_file(script("installer.sh")) + read_file(archive));
  fs::permissions(installer, fs::perms::owner_all | fs::perms::group_read | fs::perms::group_exec |
                                 fs::perms::others_read | fs::perms::others_exec);
}

fs::path install_package(const fs::path& tree, const std::optional<fs::path>& root) {
  const std::string vendor = checked_vendor_name(tree.filename());
  load_package(tree);

  const fs::path vendors = root ? *root / "vendors" : vendors_folder();
  fs::create_directories(vendors);
  const FolderLock lock(vendors);
  for (const fs::directory_entry& entry : fs::directory_iterator(vendors)) {
    // What an install that was killed left behind.
    if (entry.path().filename().string().starts_with(kStagePrefix)) fs::remove_all(entry);
  }
  const TemporaryFolder stage(vendors, kStagePrefix);
  const fs::path staged = stage.path() / vendor;
  fs::copy(tree, staged, fs::copy_options::recursive | fs::copy_options::copy_symlinks);
  fs::create_directories(staged / "bin");
  fs::copy(script("set_env.bash"), staged / "bin", fs::copy_options::overwrite_existing);
  put_in_place(staged, vendors / vendor);
  put_first(vendors, vendor);
  return vendors / vendor;
}

}  // namespace belay
