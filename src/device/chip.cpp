#include "belay/device/chip.h"

#include <fmt/ranges.h>
#include <strings.h>

#include <algorithm>
#include <vector>

#include "support/error.h"

namespace belay {
namespace {

constexpr Chip dav_2201(const char* name, const char* family, uint32_t cubes) {
  return {name, family, Arch::Dav2201, cubes, 2 * cubes, local_sizes(Arch::Dav2201)};
}

constexpr Chip dav_3510(const char* name, uint32_t cubes) {
  return {name, "ascend950", Arch::Dav3510, cubes, 2 * cubes, local_sizes(Arch::Dav3510)};
}

// A family's name picks its first row.
constexpr Chip kChips[] = {
    dav_2201("Ascend910B1", "ascend910b", 24),
    dav_2201("Ascend910B2", "ascend910b", 24),
    dav_2201("Ascend910B3", "ascend910b", 20),
    dav_2201("Ascend910B4", "ascend910b", 20),
    dav_2201("Ascend910_9382", "ascend910_93", 24),
    dav_2201("Ascend910_9391", "ascend910_93", 24),
    dav_2201("Ascend910_9362", "ascend910_93", 20),
    dav_2201("Ascend910_9372", "ascend910_93", 20),
    dav_3510("Ascend950PR_9579", 28),
    dav_3510("Ascend950PR_9589", 32),
    dav_3510("Ascend950PR_9599", 36),
};

}  // namespace

const Chip& find_chip(const char* name) {
  std::vector<const char*> known;
  for (const Chip& chip : kChips) {
    if (strcasecmp(name, chip.name) == 0 || strcasecmp(name, chip.family) == 0) return chip;
    known.push_back(chip.name);
  }
  throw Error("unknown chip '{}'; Belay knows {}", name, fmt::join(known, ", "));
}

const Chip& default_chip(Arch arch) {
  const auto* chip = std::find_if(std::begin(kChips), std::end(kChips),
                                  [arch](const Chip& candidate) { return candidate.arch == arch; });
  if (chip == std::end(kChips)) throw Error("unknown architecture dav-{}", static_cast<int>(arch));
  return *chip;
}

const char* name_of(Pipe pipe) {
  constexpr const char* kNames[] = {"S", "V", "M", "MTE1", "MTE2", "MTE3", "FIX"};
  return kNames[static_cast<int>(pipe)];
}

const char* name_of(Space space) {
  constexpr const char* kNames[] = {"UB", "L1", "L0A", "L0B", "L0C", "BT", "FB", "GM"};
  return kNames[static_cast<int>(space)];
}

}  // namespace belay
