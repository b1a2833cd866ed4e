// For each key there is KEY.lock, KEY.inputs and the folders KEY-XXXXXX. KEY.inputs names the current
// folder, and then the files that it was built from.

#include "compiler/cache.h"

#include <fcntl.h>
#include <fmt/ranges.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "compiler/toolkit.h"
#include "support/error.h"
#include "support/files.h"
#include "support/settings.h"

namespace belay {
namespace {

namespace fs = std::filesystem;
using Clock = fs::file_time_type::clock;

// Whoever was handed a folder has this long to open what is in it.
constexpr std::chrono::minutes kGracePeriod{10};

// The name carries the format's version, and keeps clearing away from anything else in BELAY_CACHE.
fs::path store() { return fs::absolute(settings().cache / "belay-v1"); }

class FileLock {
 public:
  explicit FileLock(const fs::path& file)
      : descriptor_(open(file.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666)) {
    if (descriptor_ < 0) throw Error("cannot open '{}': {}", file.string(), std::strerror(errno));
    // Without a lock, as on some network file systems, work is repeated and nothing worse.
    while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
    }
  }
  ~FileLock() { close(descriptor_); }
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

 private:
  int descriptor_;
};

// When the file last changed, in nanoseconds, or 0 if it is gone. Unlike mtime, no tool can set this back.
int64_t change_time(const fs::path& file) {
  struct stat status;
  if (stat(file.c_str(), &status) != 0) return 0;
  return status.st_ctim.tv_sec * int64_t{1'000'000'000} + status.st_ctim.tv_nsec;
}

std::optional<fs::path> current_folder(const fs::path& manifest) {
  std::ifstream stream(manifest);
  std::string name;
  if (!(stream >> name)) return std::nullopt;
  int64_t time = 0;
  std::string content;
  for (std::string file; stream >> time >> content >> std::quoted(file);) {
    const int64_t now = change_time(file);
    if (now == 0 || (now != time && digest(read_file(file)) != content)) return std::nullopt;
  }
  const fs::path folder = manifest.parent_path() / name;
  if (!stream.eof() || !fs::is_directory(folder)) return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(folder, Clock::now(), ignored);
  return folder;
}

// Nothing is recorded if a file was edited during the build, which may have seen either version.
void record(const fs::path& manifest, const fs::path& folder, const std::vector<fs::path>& inputs,
            int64_t start) {
  std::ostringstream text;
  text << folder.filename().string() << '\n';
  for (const fs::path& input : inputs) {
    const fs::path file = fs::absolute(input);
    if (file.string().starts_with(store().string())) continue;  // What is in the cache never changes.
    if (change_time(file) == 0) return;
    const std::string content = digest(read_file(file));
    const int64_t time = change_time(file);
    if (time > start) return;
    // A file as young as the build can change again without its coarse time stamp moving.
    text << (time == start ? -1 : time) << ' ' << content << ' ' << std::quoted(file.string()) << '\n';
  }
  write_file(manifest, text.str());
}

struct Entry {
  fs::path folder;
  fs::file_time_type used;
  uint64_t bytes = 0;
};

// Others may remove entries meanwhile, so errors only leave an entry out.
std::vector<Entry> entries() {
  std::vector<Entry> found;
  std::error_code error;
  for (const auto& item : fs::directory_iterator(store(), error)) {
    if (!item.is_directory(error)) continue;
    Entry entry{item.path(), item.last_write_time(error)};
    for (const auto& file : fs::directory_iterator(item, error)) {
      const uint64_t bytes = file.file_size(error);
      if (!error) entry.bytes += bytes;
    }
    found.push_back(std::move(entry));
  }
  return found;
}

// Listing a large cache takes longer than compiling, and entries outlive the grace period anyway.
bool is_time_to_evict() {
  const fs::path stamp = store() / fmt::format("evicted-to-{}", settings().cache_megabytes);
  std::error_code never;
  const auto last = fs::last_write_time(stamp, never);
  if (!never && std::chrono::abs(Clock::now() - last) < kGracePeriod) return false;
  write_file(stamp, "");
  return true;
}

void evict() {
  std::vector<Entry> all = entries();
  std::ranges::sort(all, std::greater(), &Entry::used);
  uint64_t bytes = 0;
  for (const Entry& entry : all) {
    bytes += entry.bytes;
    if (bytes <= cache_limit_bytes() || Clock::now() - entry.used < kGracePeriod) continue;
    std::error_code ignored;
    fs::remove_all(entry.folder, ignored);
    const std::string name = entry.folder.filename();
    const std::string key = store() / name.substr(0, name.find('-'));
    std::string current;
    std::ifstream(key + ".inputs") >> current;
    if (current != name) continue;
    fs::remove(key + ".inputs", ignored);
    fs::remove(key + ".lock", ignored);
  }
}

}  // namespace

std::string digest(std::string_view text) {
  return fmt::format("{:016x}", std::hash<std::string_view>()(text));
}

fs::path cached_folder(const std::vector<std::string>& key, const CacheBuilder& build) {
  const std::string name = digest(fmt::format("{} {} {}", toolkit_root().string(), compiler_identity(), key));
  const fs::path manifest = store() / (name + ".inputs");
  if (const auto folder = current_folder(manifest)) return *folder;

  std::error_code error;
  fs::create_directories(store(), error);
  if (error) {
    throw Error("cannot make the compile cache '{}': {}. Set BELAY_CACHE to a folder that can be written",
                store().string(), error.message());
  }
  const FileLock lock(store() / (name + ".lock"));
  if (const auto folder = current_folder(manifest)) return *folder;

  TemporaryFolder folder(store(), name);
  const int64_t start = change_time(folder.path());
  record(manifest, folder.path(), build(folder.path()), start);
  folder.keep();
  if (is_time_to_evict()) evict();
  return folder.path();
}

CacheUsage cache_usage() {
  CacheUsage usage;
  for (const Entry& entry : entries()) usage = {usage.entries + 1, usage.bytes + entry.bytes};
  return usage;
}

uint64_t cache_limit_bytes() { return uint64_t{settings().cache_megabytes} << 20; }

void clear_cache() { fs::remove_all(store()); }

}  // namespace belay
