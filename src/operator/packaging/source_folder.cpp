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

// These hold code for other libraries, or for parts of CANN that Belay does not have.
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

bool lies_in(const fs::path& file, const fs::path& folder) {
  return std::ranges::mismatch(folder, file).in1 == folder.end();
}

// The first argument of each use of a macro or function.
std::vector<std::string> first_arguments(std::string_view name, const Paths& sources) {
  std::vector<std::string> arguments;
  for (const fs::path& source : sources) {
    const std::string text = read_file(source);
    if (text.find(name) == std::string::npos) continue;
    const Tokens tokens(text);
    for (size_t at = 0; at < tokens.end(); ++at) {
      if (tokens.text(at) == name) arguments.emplace_back(tokens.text(at + 2));
    }
  }
  return arguments;
}

bool defines_operators(const fs::path& source) { return !first_arguments("OP_ADD", {source}).empty(); }

const Chip& named_chip(const Paths& sources) {
  std::vector<const Chip*> named;
  for (const std::string& unit : first_arguments("AddConfig", sources)) {
    const Chip* chip = unit.starts_with('"') ? chip_of_unit(unit.substr(1, unit.size() - 2)) : nullptr;
    if (chip != nullptr) named.push_back(chip);
  }
  const auto is_current = [](const Chip* chip) {
    return std::string_view(chip->family) == current_chip().family;
  };
  return named.empty() || std::ranges::any_of(named, is_current) ? current_chip() : *named.front();
}

// The nearest folder above that has shared headers, or else the top of the checkout.
fs::path repository_above(const fs::path& root) {
  for (fs::path above = root; above.has_relative_path(); above = above.parent_path()) {
    if (fs::is_directory(above / "common/inc") || fs::is_directory(above / "common/include") ||
        fs::exists(above / ".git"))
      return above;
  }
  return {};
}

Paths shared_folders(const fs::path& repository) {
  if (repository.empty()) return {};
  return {repository, repository / "common/inc", repository / "common/include"};
}

// Hand-written aclnn functions, which some operators keep beside their tiling.
bool is_operator_api(const HeaderSearch::Included& included) {
  return std::ranges::any_of(included.outside, [](const std::string& name) {
    return name.ends_with("op_executor.h") || name.ends_with("opdev/op_dfx.h");
  });
}

// The sources that define what a header of the repository declares.
Paths sources_for(const fs::path& header, HeaderSearch& search, const Chip* chip) {
  const fs::path part = operator_part_of(header);
  if (part.filename() == "op_kernel") return {};
  Paths sources = sources_below(part, chip);
  if (!sources.empty()) return sources;
  // Shared headers lie apart from their sources, as in common/inc/x.h and common/src/x.cpp.
  fs::path shared = header.parent_path();
  for (fs::path above = shared; above.has_relative_path(); above = above.parent_path()) {
    if (above.filename() != "inc" && above.filename() != "include") continue;
    shared = above.parent_path();
    break;
  }
  for (const char* extension : {".cpp", ".cc"}) {
    std::ranges::copy_if(search.files_named(header.stem() += extension), std::back_inserter(sources),
                         [&](const fs::path& file) { return lies_in(file, shared); });
  }
  return sources;
}

// The same for a header that an aclnn function includes.
Paths api_sources_for(const fs::path& header, HeaderSearch& search, const Chip* chip) {
  const fs::path twin = fs::path(header).replace_extension(".cpp"), folder = header.parent_path();
  if (fs::exists(twin)) return {twin};
  Paths sources = folder.filename() == "op_api" ? sources_below(folder, chip) : Paths();
  std::erase_if(sources, [](const fs::path& one) { return one.filename().string().starts_with("aclnn"); });
  return sources.empty() && operator_part_of(header).empty() ? sources_for(header, search, chip) : sources;
}

// As what registers a function for one of them does.
bool mentions(const fs::path& source, const std::vector<std::string>& types) {
  const std::string text = read_file(source);
  return std::ranges::any_of(types, [&](const std::string& type) {
    return text.find("(" + type + ")") != text.npos || text.find("(" + type + ",") != text.npos ||
           text.find("(\"" + type + "\",") != text.npos;
  });
}

// An operator that is a variant of another may have its tiling among that one's sources, and nothing in its
// own folder says so. Returns those sources.
Paths sources_that_tile(const std::vector<std::string>& types, const Paths& own, HeaderSearch& search,
                        const Chip* chip) {
  for (const char* registration : {"SetTiling", "IMPL_OP", "IMPL_OP_OPTILING"}) {
    if (!first_arguments(registration, own).empty()) return {};
  }
  const auto names_one = [&](const char* macro, const Paths& sources) {
    const std::vector<std::string> named = first_arguments(macro, sources);
    return std::ranges::find_first_of(named, types) != named.end();
  };
  for (const auto& [name, file] : search.all_files()) {
    if (name.find("tiling") == std::string::npos || !names_one("IMPL_OP_OPTILING", {file})) continue;
    const Paths sources = sources_below(operator_part_of(file), chip);
    // A folder that defines the type too is another implementation of it.
    if (std::ranges::count(sources, file) != 0 && !names_one("OP_ADD", sources)) return sources;
  }
  return {};
}

}  // namespace

SourceFolder::SourceFolder(const fs::path& folder, const Chip* wanted, const Paths& more_includes)
    : root_(fs::weakly_canonical(folder)),
      repository_(repository_above(root_)),
      usual_folders_(more_includes) {
  const Paths for_any_chip = sources_below(root_ / "op_host", nullptr);
  chip_ = wanted ? wanted : &named_chip(for_any_chip);
  is_for_one_chip_ = wanted || std::ranges::any_of(for_any_chip, [](const fs::path& source) {
                       return is_arch_folder(source.parent_path().filename());
                     });

  usual_folders_.insert(usual_folders_.end(), {root_ / "op_host", root_ / "op_kernel", root_});
  // A repository's own copies of aclnn_kernels/ may have more than the toolkit's.
  for (const fs::path& shared : shared_folders(repository_)) usual_folders_.push_back(shared / "external");
  std::ranges::copy(shared_folders(repository_), std::back_inserter(usual_folders_));
  std::erase_if(usual_folders_, [](const fs::path& one) { return !fs::is_directory(one); });

  HeaderSearch search(root_, repository_, usual_folders_);
  find_host_sources(search);
  find_api_sources(search);
  host_folders_ = search.folders();
  for (const char* part : {"op_host", "op_kernel"}) {
    if (!fs::is_directory(root_ / part) && !is_api_only())
      throw Error("{} has no folder {}", root_.string(), part);
  }
}

bool SourceFolder::is_api_only() const {
  return !api_sources_.own.empty() && sources_below(root_ / "op_kernel", nullptr).empty();
}

void SourceFolder::find_host_sources(HeaderSearch& search) {
  Paths pending = sources_below(root_ / "op_host", chip_);
  const std::vector<std::string> types = first_arguments("OP_ADD", pending);
  std::ranges::remove_copy_if(sources_that_tile(types, pending, search, chip_), std::back_inserter(pending),
                              defines_operators);
  std::ranges::copy(sources_below(root_ / "op_graph", chip_), std::back_inserter(pending));
  std::set<fs::path> seen(pending.begin(), pending.end()), parts;
  for (size_t next = 0; next < pending.size(); ++next) {
    const fs::path source = pending[next];
    const HeaderSearch::Included included = search.follow(source);
    if (is_operator_api(included)) {
      if (lies_in(source, root_)) api_sources_.own.push_back(source);
      continue;
    }
    const bool is_own = lies_in(source, root_) ? lies_in(source, root_ / "op_host") : mentions(source, types);
    (is_own ? host_sources_.own : host_sources_.related).push_back(source);
    parts.insert(operator_part_of(source));
    for (const fs::path& header : included.files) {
      if (!seen.insert(header).second) continue;
      for (const fs::path& more : sources_for(header, search, chip_)) {
        if (!defines_operators(more) && seen.insert(more).second) pending.push_back(more);
      }
    }
  }
  for (const fs::path& part : parts) {
    for (const fs::path& source : sources_below(part, nullptr)) {
      if (seen.contains(source) || defines_operators(source)) continue;
      search.follow(source);
      host_sources_.for_other_chips.push_back(source);
    }
  }
}

void SourceFolder::find_api_sources(HeaderSearch& search) {
  Paths& own = api_sources_.own;
  for (const fs::path& folder : {root_ / "op_api", root_ / "op_host/op_api"})
    std::ranges::copy(sources_below(folder, chip_), std::back_inserter(own));
  Paths pending = own;
  std::set<fs::path> seen(own.begin(), own.end());
  for (size_t next = 0; next < pending.size(); ++next) {
    for (const fs::path& header : search.follow(pending[next]).files) {
      if (!seen.insert(header).second) continue;
      if (lies_in(header, root_) && header.filename().string().starts_with("acl"))
        api_sources_.headers.push_back(header);
      for (const fs::path& more : api_sources_for(header, search, chip_)) {
        if (seen.insert(more).second) pending.push_back(more);
      }
    }
  }
  api_sources_.related.assign(pending.begin() + std::ssize(own), pending.end());
  for (const fs::path& source : api_sources_.related) {
    if (first_arguments("ADD_TO_LAUNCHER_LIST_AICORE", {source}).empty()) continue;
    const fs::path part = operator_part_of(source);
    const fs::path folder = (part.empty() ? source.parent_path() : part).parent_path();
    if (folder != root_) api_sources_.called.insert(folder);
  }
}

fs::path SourceFolder::kernel_file(const std::string& stem, const std::string& entry,
                                   const Chip& target) const {
  Paths tried = {root_ / "op_kernel" / (stem + ".cpp")};
  for (const std::string& name : {stem, entry}) {
    for (const std::string& arch : arch_folders(target.arch))
      tried.push_back(root_ / "op_kernel" / arch / (name + ".cpp"));
  }
  // Where the OpDef names no file, code for the architecture wins over the general one.
  if (stem == entry) std::ranges::rotate(tried, tried.begin() + 1);
  if (const auto found = std::ranges::find_if(tried, [](const fs::path& file) { return fs::exists(file); });
      found != tried.end())
    return *found;
  for (const fs::path& source : sources_below(root_ / "op_kernel", &target)) {
    const std::string text = read_file(source);
    if (std::ranges::count(Rewriter({}, {}).kernels_in(Tokens(text)), entry, &KernelDefinition::name) != 0)
      return source;
  }
  throw Error("{} has neither {}.cpp nor any other file with a __global__ function {}",
              (root_ / "op_kernel").string(), stem, entry);
}

Paths SourceFolder::kernel_folders(const Paths& kernels) const {
  HeaderSearch search(root_, repository_, usual_folders_);
  for (const fs::path& kernel : kernels) search.follow(kernel);
  return search.folders();
}

bool SourceFolder::is_shared(const fs::path& folder) const {
  return std::ranges::count(shared_folders(repository_), folder) != 0;
}

}  // namespace belay
