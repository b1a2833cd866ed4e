#include "device/mapped_memory.h"

#include <algorithm>
#include <mutex>
#include <vector>

#include "support/error.h"

namespace belay {
namespace {

struct Mappings {
  std::mutex mutex;
  std::vector<Extent> extents;
};

Mappings& mappings() {
  static auto* const instance = new Mappings;
  return *instance;
}

}  // namespace

void map_host_memory(Extent extent) {
  auto& [mutex, extents] = mappings();
  const std::lock_guard lock(mutex);
  if (std::ranges::any_of(extents, [&](Extent other) { return other.overlaps(extent); }))
    throw Error("{} bytes at {} overlap memory that is registered", extent.size(), fmt::ptr(extent.begin));
  extents.push_back(extent);
}

void unmap_host_memory(const void* begin) {
  auto& [mutex, extents] = mappings();
  const std::lock_guard lock(mutex);
  if (std::erase_if(extents, [&](Extent extent) { return extent.begin == begin; }) == 0)
    throw Error("{} is not the start of registered memory", begin);
}

std::optional<Extent> find_mapping(const void* address) {
  auto& [mutex, extents] = mappings();
  const std::lock_guard lock(mutex);
  for (const Extent extent : extents) {
    if (extent.begin <= address && address < extent.end) return extent;
  }
  return std::nullopt;
}

}  // namespace belay
