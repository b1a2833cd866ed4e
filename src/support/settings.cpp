#include "support/settings.h"

#include <sched.h>

#include <charconv>
#include <cstdlib>

#include "support/error.h"

namespace belay {
namespace {

constexpr unsigned kMaxThreads = 1024;

unsigned usable_cpus() {
  cpu_set_t cpus;
  return sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
}

std::filesystem::path cache_folder() {
  if (const auto folder = environment_variable("BELAY_CACHE")) return *folder;
  const std::string home = environment_variable("HOME").value_or(".");
  return std::filesystem::path(environment_variable("XDG_CACHE_HOME").value_or(home + "/.cache")) /
         "belay/compiled";
}

}  // namespace

std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return std::nullopt;
  return value;
}

unsigned number_variable(const char* name, unsigned fallback, unsigned low, unsigned high) {
  const auto text = environment_variable(name);
  if (!text) return fallback;
  unsigned value = 0;
  const char* last = text->data() + text->size();
  const auto [end, error] = std::from_chars(text->data(), last, value);
  if (error != std::errc() || end != last || value < low || value > high) {
    throw Error("{} is '{}', and must be a whole number from {} to {}", name, *text, low, high);
  }
  return value;
}

const Settings& settings() {
  // Never destroyed: streams may still be running kernels while the process exits.
  static const auto* read = new Settings{
      .soc = environment_variable("BELAY_SOC"),
      .check = number_variable("BELAY_CHECK", 1, 0, 1) == 1,
      .threads = number_variable("BELAY_THREADS", usable_cpus(), 1, kMaxThreads),
      .devices = number_variable("BELAY_DEVICES", 8, 1, kMostDevices),
      .defer_copies = number_variable("BELAY_DEFER_COPIES", 1, 0, 1) == 1,
      .fuse = number_variable("BELAY_FUSE", 1, 0, 1) == 1,
      .cache = cache_folder(),
      .cache_megabytes = number_variable("BELAY_CACHE_MB", 2048, 0, 1 << 30),
  };
  return *read;
}

}  // namespace belay
