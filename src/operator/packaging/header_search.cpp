#include "operator/packaging/header_search.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/cache.h"
#include "compiler/unit.h"
#include "support/files.h"
#include "support/toolkit_paths.h"

namespace belay {
namespace {

namespace fs = std::filesystem;
using Paths = std::vector<fs::path>;

bool is_toolkit_or_system_header(const fs::path& name) {
  const fs::path toolkit = toolkit_root() / "include";
  Paths folders = toolkit_host_folders();
  folders.insert(folders.end(), {toolkit, toolkit / "adv_api", toolkit / "basic_api", "/usr/include"});
  const auto has_it = [&](const fs::path& folder) { return fs::exists(folder / name); };
  return !name.has_extension() || std::ranges::any_of(folders, has_it);
}

// Tests keep stand-ins for real headers.
bool is_outside_the_sources(const std::string& folder) {
  return folder.starts_with('.') || folder == "build" || folder == "build_out" || folder == "tests" ||
         folder == "test" || folder == "stub" || folder == "docs";
}

// Whether the parts of `name` are all in `file`, in their order: "../add/x.h" is "math/add/op_kernel/x.h".
bool could_name(const fs::path& name, const fs::path& file) {
  auto next = file.begin();
  for (const fs::path& part : name) {
    if (part == "..") continue;
    next = std::find(next, file.end(), part);
    if (next == file.end()) return false;
    ++next;
  }
  return true;
}

ptrdiff_t shared_depth(const fs::path& a, const fs::path& b) {
  return std::distance(a.begin(), std::ranges::mismatch(a, b).in1);
}

}  // namespace

fs::path operator_part_of(const fs::path& file) {
  for (fs::path above = file; above.has_relative_path(); above = above.parent_path()) {
    const fs::path name = above.filename();
    if (name == "op_host" || name == "op_graph" || name == "op_kernel") return above;
  }
  return {};
}

Paths toolkit_host_folders() {
  const fs::path toolkit = toolkit_root() / "include";
  return {toolkit / "op_common", toolkit / "op_common/op_host", toolkit / "exe_graph"};
}

HeaderSearch::HeaderSearch(fs::path home, fs::path repository, Paths folders)
    : home_(std::move(home)), repository_(std::move(repository)), folders_(std::move(folders)) {}

HeaderSearch::Included HeaderSearch::follow(const fs::path& source) {
  Included included;
  for (Paths pending = {source}; !pending.empty();) {
    const Unit unit(pending.back(), {.include_folders = folders_});
    pending.pop_back();
    for (const SourceFile& file : unit.files()) included.files.insert(fs::canonical(file.path));
    for (const std::string& name : unit.outside_headers()) {
      if (const auto file = look_for(fs::path(name).lexically_normal()); !file) {
        included.outside.insert(name);
      } else if (included.files.insert(*file).second) {
        pending.push_back(*file);
      }
    }
  }
  return included;
}

const std::multimap<std::string, fs::path>& HeaderSearch::all_files() {
  if (index_) return *index_;
  index_.emplace();
  fs::recursive_directory_iterator walk(repository_.empty() ? home_ : repository_,
                                        fs::directory_options::skip_permission_denied);
  for (const fs::directory_entry& entry : walk) {
    const std::string name = entry.path().filename();
    if (is_outside_the_sources(name)) walk.disable_recursion_pending();
    if (std::error_code ignored; entry.is_regular_file(ignored)) index_->emplace(name, entry.path());
  }
  return *index_;
}

Paths HeaderSearch::files_named(const std::string& name) {
  Paths files;
  for (auto [at, end] = all_files().equal_range(name); at != end; ++at) files.push_back(at->second);
  std::ranges::sort(files);
  return files;
}

std::optional<fs::path> HeaderSearch::look_for(const fs::path& name) {
  if (const auto known = found_.find(name); known != found_.end()) return known->second;
  if (name.is_absolute() || is_toolkit_or_system_header(name)) return std::nullopt;

  const ptrdiff_t home_depth = std::ranges::distance(home_);
  Paths candidates = files_named(name.filename());
  std::erase_if(candidates, [&](const fs::path& file) {
    // Operators name their own headers alike, so a bare name never reaches into another operator.
    const fs::path owner = operator_part_of(file).parent_path();
    const bool is_private = !owner.empty() && fs::is_directory(owner / "op_kernel") &&
                            owner.string().find("common") == std::string::npos &&
                            shared_depth(file, home_) < home_depth;
    return !could_name(name, file) || (is_private && !name.has_parent_path());
  });
  if (candidates.empty()) return std::nullopt;
  const auto fitness = [&](const fs::path& file) {
    return std::pair(shared_depth(file, home_), -std::ranges::distance(file));
  };
  return found_[name] = fs::canonical(std::ranges::max(candidates, {}, fitness));
}

Paths HeaderSearch::folders() const {
  if (found_.empty()) return folders_;
  // It lies deep enough for every name that begins with "..".
  fs::path deep = "-";
  std::vector<std::string> key = {"headers found by name"};
  for (const auto& [name, file] : found_) {
    while (*(deep / name).lexically_normal().begin() != "-") deep /= "-";
    key.insert(key.end(), {name, file});
  }
  // The cache gives it a lasting place: its path goes into packages, and into the keys of their kernels.
  const fs::path folder = cached_folder(key, [&](const fs::path& into) {
    fs::create_directories(into / deep);
    for (const auto& [name, file] : found_) {
      const fs::path place = (fs::canonical(into) / deep / name).lexically_normal();
      fs::create_directories(place.parent_path());
      write_file(place,
                 fmt::format("#include \"{}\"\n", file.lexically_relative(place.parent_path()).string()));
    }
    return Paths();
  });
  Paths all = folders_;
  all.push_back(fs::canonical(folder) / deep);
  return all;
}

}  // namespace belay
