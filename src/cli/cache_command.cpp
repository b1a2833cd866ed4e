#include <fmt/format.h>

#include "cli/commands.h"
#include "compiler/cache.h"
#include "support/settings.h"

namespace belay {
namespace {

int show_cache() {
  const CacheUsage usage = cache_usage();
  fmt::print("{}: {} entries, {} of {} MiB\n", settings().cache.string(), usage.entries, usage.bytes >> 20,
             cache_limit_bytes() >> 20);
  return 0;
}

const Subcommand kCache("cache", "Show the size of the compile cache, or empty it", [](CLI::App& app) {
  const CLI::Option* clear = app.add_flag("--clear", "Remove everything that was compiled");
  return Subcommand::Action([clear] {
    if (clear->count() > 0) clear_cache();
    return show_cache();
  });
});

}  // namespace
}  // namespace belay
