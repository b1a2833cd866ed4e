#include "runtime/platform.h"

#include <atomic>

#include "belay/runtime/launch.h"
#include "runtime/status.h"
#include "support/settings.h"

namespace belay {
namespace {

constinit std::atomic<const Chip*> registered_by_name = nullptr;
constinit std::atomic<const Chip*> registered_by_architecture = nullptr;

bool register_first(std::atomic<const Chip*>& slot, FunctionRef<const Chip&()> find) {
  return status_of("loading a kernel", [&] {
           const Chip* none = nullptr;
           slot.compare_exchange_strong(none, &find());
         }) == 0;
}

const Chip* chip_from_settings() {
  static const Chip* const chip = settings().soc ? &find_chip(settings().soc->c_str()) : nullptr;
  return chip;
}

}  // namespace

bool register_architecture(Arch arch) {
  return register_first(registered_by_architecture, [&]() -> const Chip& { return default_chip(arch); });
}

bool register_chip(const char* name) {
  return register_first(registered_by_name, [&]() -> const Chip& { return find_chip(name); });
}

const Chip& current_chip() {
  for (const Chip* chip :
       {chip_from_settings(), registered_by_name.load(), registered_by_architecture.load()}) {
    if (chip != nullptr) return *chip;
  }
  return default_chip(Arch::Dav2201);
}

const Chip& chip_for(Arch arch) {
  const Chip& chip = current_chip();
  if (chip.arch == arch) return chip;
  if (chip_from_settings() == nullptr) return default_chip(arch);
  throw Error("it was built for dav-{}, and {} (chosen by BELAY_SOC or --soc) is dav-{}",
              static_cast<int>(arch), chip.name, static_cast<int>(chip.arch));
}

uint64_t global_memory_bytes(const Chip& chip) {
  return uint64_t{chip.arch == Arch::Dav2201 ? 64U : 128U} << 30;
}

uint64_t l2_cache_bytes(const Chip& chip) { return uint64_t{chip.arch == Arch::Dav2201 ? 192U : 128U} << 20; }

}  // namespace belay
