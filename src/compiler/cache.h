// The compile cache, in settings().cache. Any number of threads and processes may use it at once.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace belay {

// Fills the given empty folder, and returns the files that it read.
using CacheBuilder = std::function<std::vector<std::filesystem::path>(const std::filesystem::path& folder)>;

// The folder that `build` filled for this key. It is built anew if any file that it read has changed.
// A folder is never changed once it is returned, and stays for some minutes at least.
std::filesystem::path cached_folder(const std::vector<std::string>& key, const CacheBuilder& build);

struct CacheUsage {
  size_t entries = 0;
  uint64_t bytes = 0;
};
CacheUsage cache_usage();
uint64_t cache_limit_bytes();  // BELAY_CACHE_MB. The entries used longest ago make way.
void clear_cache();

// A short name for any text.
std::string digest(std::string_view text);

}  // namespace belay
