#include "operator/packaging/source_folder.h"

#include <algorithm>
#include <set>

#include "compiler/unit.h"
#include "operator/target.h"
#include "runtime/platform.h"
#include "support/files.h"

namespace belay {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

// Code for one architecture lies in a folder such as arch35.
bool is_arch_folder(const std::string& name) {
  return name.size() > 4 && name.starts_with("arch") &&
         name.find_first_not_of("0123456789", 4) == std::string::npos;
}

std::vector<std::string> arch_folders(Arch arch) {
  if (arch == Arch::Dav3510) return {"arch35"};
  return {"arch22", "arch32"};
}

// These hold code for parts of CANN that Belay replaces or does not have.
bool is_other_component(const std::string& name) {
  return name == "op_api" || name == "tests" || name == "fusion_pass" ||
         name.find("aicpu") != std::string::npos || name.find("fallback") != std::string::npos ||
         name.find("_plugin") != std::string::npos;
}

// Without a chip, those of every architecture.
Paths sources_below(const fs::path& folder, const Chip* chip) {
  Paths sources;
  if (!fs::is_directory(folder)) return sources;
  for (const fs::path& entry : std::set<fs::path>(fs::directory_iterator(folder), {})) {
    const std::string name = entry.filename();
    if (is_other_component(name)) continue;
    if (chip != nullptr && is_arch_folder(name) && std::ranges::count(arch_folders(chip->arch), name) == 0)
      continue;
    if (entry.extension() == ".cpp" || entry.extension() == ".cc") sources.push_back(entry);
    std::ranges::copy(sources_below(entry, chip), std::back_inserter(sources));
  }
  return sources;
}

bool defines_operators(const fs::path& source) {
  return read_file(source).find("OP_ADD") != std::string::npos;
}

const Chip& named_chip(const Paths& sources) {
  std::vector<const Chip*> named;
  for (const fs::path& source : sources) {
    const std::string text = read_file(source);
    const Tokens tokens(text);
    for (size_t at = 0; at < tokens.end(); ++at) {
      const std::string_view unit = tokens.text(at + 2);
      if (tokens.text(at) != "AddConfig" || !unit.starts_with('"')) continue;
      if (const Chip* chip = chip_of_unit(std::string(unit.substr(1, unit.size() - 2))))
        named.push_back(chip);
    }
  }
  const auto is_current = [](const Chip* chip) {
    return std::string_view(chip->family) == current_chip().family;
  };
  return named.empty() || std::ranges::any_of(named, is_current) ? current_chip() : *named.front();
}

fs::path repository_above(const fs::path& root) {
  for (fs::path above = root; above.has_relative_path(); above = above.parent_path()) {
    if (fs::is_directory(above / "common/inc") || fs::is_directory(above / "common/include")) return above;
  }
  return {};
}

Paths shared_folders(const fs::path& repository) {
  if (repository.empty()) return {};
  return {repository, repository / "common/inc", repository / "common/include",
          repository / "common/inc/op_host", repository / "common/inc/op_api"};
}

// The op_host or op_graph folder that a header lies in, if any.
fs::path host_folder_of(const fs::path& header) {
  for (fs::path above = header; above.has_relative_path(); above = above.parent_path()) {
    if (above.filename() == "op_host" || above.filename() == "op_graph") return above;
  }
  return {};
}

}  // namespace

SourceFolder::SourceFolder(const fs::path& folder, const Chip* wanted, const Paths& more_includes)
    : root(fs::weakly_canonical(folder)), repository(repository_above(root)), include_folders(more_includes) {
  for (const char* part : {"op_host", "op_kernel"}) {
    if (!fs::is_directory(root / part)) throw Error("{} has no folder {}", root.string(), part);
  }
  const Paths for_any_chip = sources_below(root / "op_host", nullptr);
  chip = wanted ? wanted : &named_chip(for_any_chip);
  is_for_one_chip = wanted || std::ranges::any_of(for_any_chip, [](const fs::path& source) {
                      return is_arch_folder(source.parent_path().filename());
                    });

  include_folders.insert(include_folders.end(), {root / "op_host", root / "op_kernel", root});
  std::ranges::copy(shared_folders(repository), std::back_inserter(include_folders));
  std::erase_if(include_folders, [](const fs::path& one) { return !fs::is_directory(one); });

  // Tiling code is shared by including another operator's headers, and then needs that operator's sources.
  host_sources = sources_below(root / "op_host", chip);
  std::ranges::copy(sources_below(root / "op_graph", chip), std::back_inserter(host_sources));
  std::set<fs::path> taken = {root / "op_host", root / "op_graph", {}};
  for (size_t next = 0; next < host_sources.size(); ++next) {
    const Unit unit(host_sources[next], {.include_folders = include_folders});
    for (const SourceFile& header : unit.files()) {
      const fs::path borrowed = host_folder_of(fs::canonical(header.path));
      if (!taken.insert(borrowed).second) continue;
      std::ranges::remove_copy_if(sources_below(borrowed, chip), std::back_inserter(host_sources),
                                  defines_operators);
    }
  }
}

fs::path SourceFolder::kernel_file(const std::string& stem, const std::string& entry,
                                   const Chip& target) const {
  Paths tried = {root / "op_kernel" / (stem + ".cpp")};
  for (const std::string& name : {stem, entry}) {
    for (const std::string& arch : arch_folders(target.arch))
      tried.push_back(root / "op_kernel" / arch / (name + ".cpp"));
  }
  // Where the OpDef names no file, code for the architecture wins over the general one.
  if (stem == entry) std::ranges::rotate(tried, tried.begin() + 1);
  if (const auto found = std::ranges::find_if(tried, [](const fs::path& file) { return fs::exists(file); });
      found != tried.end())
    return *found;
  for (const fs::path& source : sources_below(root / "op_kernel", &target)) {
    const std::string text = read_file(source);
    if (std::ranges::count(Rewriter({}, {}).kernels_in(Tokens(text)), entry, &KernelDefinition::name) != 0)
      return source;
  }
  throw Error("{} has neither {}.cpp nor any other file with a __global__ function {}",
              (root / "op_kernel").string(), stem, entry);
}

bool SourceFolder::is_shared(const fs::path& folder) const {
  return std::ranges::count(shared_folders(repository), folder) != 0;
}

Paths SourceFolder::link_sibling_kernels(const fs::path& scratch) const {
  if (repository.empty()) return {};
  // An operator's own group comes first, because a name may be used again in another.
  Paths groups = {root.parent_path()};
  std::ranges::copy(std::set<fs::path>(fs::directory_iterator(repository), {}), std::back_inserter(groups));
  for (const fs::path& group : groups) {
    if (!fs::is_directory(group)) continue;
    for (const fs::path& sibling :
         fs::directory_iterator(group, fs::directory_options::skip_permission_denied)) {
      std::error_code taken;
      if (fs::is_directory(sibling / "op_kernel", taken))
        fs::create_directory_symlink(sibling / "op_kernel", scratch / sibling.filename(), taken);
    }
  }
  // Seen from these, "../NAME" and "../../NAME" lead to a sibling.
  fs::create_directories(scratch / "-/-");
  return {scratch / "-", scratch / "-/-"};
}

}  // namespace belay
