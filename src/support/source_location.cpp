#include "support/source_location.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <sstream>

#include "support/process.h"
#include "support/toolkit_paths.h"

namespace belay {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

// In a build folder the toolkit's headers are links into Belay's sources.
bool is_users_file(const std::string& file) {
  std::error_code ignored;
  const std::string real = fs::weakly_canonical(file, ignored);
  if (real.starts_with((toolkit_root() / "include/").string())) return false;
  return std::ranges::none_of(std::array{"/sdk/include/", "/include/belay/", "/include/c++/"},
                              [&](const char* folder) { return real.find(folder) != std::string::npos; });
}

// Frames come innermost first.
void choose_frame(const Json& frames, SourceLocation& place) {
  for (const Json& frame : frames) {
    if (frame.value("Line", 0U) == 0) continue;
    place = {fs::path(frame.value("FileName", "")).lexically_normal(), frame["Line"]};
    if (is_users_file(place.file)) return;
  }
}

// A report without lines is better than none, so failure leaves the places as they are.
void symbolize(const fs::path& module, const std::map<uintptr_t, SourceLocation*>& places) {
  try {
    Command command{llvm_tool("llvm-symbolizer"), "--no-debuginfod", "--output-style=JSON",
                    "--functions=none", "--obj=" + module.string()};
    for (const auto& [offset, place] : places) command.push_back(fmt::format("{:#x}", offset));
    std::istringstream output(run_captured(command).output);
    for (std::string line; std::getline(output, line);) {
      if (!line.starts_with("[{")) continue;
      auto place = places.begin();
      for (const Json& answer : Json::parse(line)) {
        if (place != places.end()) choose_frame(answer.value("Symbol", Json::array()), *(place++)->second);
      }
    }
  } catch (const std::exception& error) {
    fmt::print(stderr, "belay: cannot find source lines: {}\n", error.what());
  }
}

}  // namespace

std::string SourceLocation::text() const {
  if (line == 0) return file;
  std::error_code ignored;
  const std::string here = (fs::current_path(ignored) / "").string();
  return fmt::format("{}:{}", here != "/" && file.starts_with(here) ? file.substr(here.size()) : file, line);
}

std::vector<SourceLocation> locate(std::span<const void* const> return_addresses) {
  struct Known {
    std::mutex mutex;
    std::map<std::pair<fs::path, uintptr_t>, SourceLocation> places;
  };
  static auto& known = *new Known;
  static const auto& nowhere = *new SourceLocation;
  const std::lock_guard lock(known.mutex);

  std::vector<const SourceLocation*> found;
  std::map<fs::path, std::map<uintptr_t, SourceLocation*>> wanted;
  for (const void* address : return_addresses) {
    // One byte back is inside the call, which may be the last thing on its line.
    const auto module = address ? find_module(static_cast<const std::byte*>(address) - 1) : std::nullopt;
    if (!module) {
      found.push_back(&nowhere);
      continue;
    }
    const auto [entry, is_new] = known.places.try_emplace({module->file, module->offset});
    found.push_back(&entry->second);
    if (!is_new) continue;
    entry->second.file = fmt::format("{}+{:#x}", module->file.string(), module->offset);
    wanted[module->file][module->offset] = &entry->second;
  }
  for (const auto& [module, places] : wanted) symbolize(module, places);

  std::vector<SourceLocation> places;
  places.reserve(found.size());
  for (const SourceLocation* place : found) places.push_back(*place);
  return places;
}

}  // namespace belay
