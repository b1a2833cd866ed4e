#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace belay {

constexpr int kMostDevices = 64;

// The BELAY_* variables, read once. Throws an Error that names a variable whose value makes no sense.
struct Settings {
  std::optional<std::string> soc;  // BELAY_SOC
  bool check;                      // BELAY_CHECK
  unsigned threads;                // BELAY_THREADS; by default, the CPUs that the process may use.
  unsigned devices;                // BELAY_DEVICES
  bool defer_copies;               // BELAY_DEFER_COPIES
  bool fuse;                       // BELAY_FUSE
  std::filesystem::path cache;     // BELAY_CACHE; by default, belay/compiled in the user's cache folder.
  unsigned cache_megabytes;        // BELAY_CACHE_MB
};
const Settings& settings();

// The variable's value, unless it is unset or empty.
std::optional<std::string> environment_variable(const char* name);
// The same as a number. Throws an Error if it is not one from `low` to `high`.
unsigned number_variable(const char* name, unsigned fallback, unsigned low, unsigned high);

}  // namespace belay
